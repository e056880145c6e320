import { expect, test } from 'vitest'
import { resetIn } from '../../../runner/features/schedule/usage-limit.ts'
import { localValue, parseFutureTime, readTime } from '../../../shared/features/schedule/time.ts'

// A Saturday, 14:00 in Paris, where summer time starts that night.
const NOW = Date.parse('2027-03-27T13:00Z')
const inParis = (text: string) => parseFutureTime(text, NOW, 'Europe/Paris')

test.each([
  ['18:30', '2027-03-27T17:30Z'],
  [' 6 PM ', '2027-03-27T17:00Z'],
  ['9:00', '2027-03-28T07:00Z'],
  ['12am', '2027-03-27T23:00Z'],
  ['12:15pm', '2027-03-28T10:15Z'],
  ['tomorrow 18:00', '2027-03-28T16:00Z'],
  ['Monday at 9am', '2027-03-29T07:00Z'],
  ['sat 9:00', '2027-04-03T07:00Z'],
  ['Jan 2, 9am', '2028-01-02T08:00Z'],
  ['2027-07-01 09:00', '2027-07-01T07:00Z'],
  ['2027-07-01T09:00:30', '2027-07-01T07:00:30Z'],
  ['2027-07-01T09:00:00.000Z', '2027-07-01T09:00Z'],
  ['2027-07-01T09:00-03:00', '2027-07-01T12:00Z'],
  ['2027-10-31 02:30', '2027-10-31T00:30Z'],
  ['in 1h 30m', '2027-03-27T14:30Z'],
  ['+2 days', '2027-03-29T13:00Z'],
])('%s is %s', (text, instant) => expect(inParis(text)).toBe(Date.parse(instant)))

test.each([
  '',
  '9',
  '24:00',
  '13pm',
  '9:60',
  'soon',
  '2027-04-31 09:00',
  '2027-04-31T09:00Z',
  '2027-03-28 02:30',
  '01/04/2027 09:00',
])('"%s" is refused, with the forms that work', (text) =>
  expect(() => inParis(text)).toThrow('Write it like 18:30'),
)

test.each(['today 9:00', '2026-01-01 09:00', 'in 0m'])('%s has passed', (text) =>
  expect(() => inParis(text)).toThrow('has passed'),
)

test('whatever a clock shows is read back as a time at which it shows that', () => {
  for (const timeZone of ['America/St_Johns', 'Australia/Lord_Howe', 'Pacific/Kiritimati']) {
    const shown = (at) => new Date(at).toLocaleString('sv', { timeZone })
    for (let at = NOW; at < NOW + 4e10; at += 1_234_567_000) {
      expect(shown(readTime(shown(at), NOW, timeZone))).toBe(shown(at))
    }
  }
  expect(readTime(localValue(NOW), 0)).toBe(NOW)
})

test.each([
  [
    "You've hit your limit · resets 8:40pm (Australia/Melbourne). Send it again",
    '2027-03-28T09:40Z',
  ],
  ['Weekly limit reached ∙ resets Apr 2, 9am (UTC)', '2027-04-02T09:00Z'],
  ['Claude AI usage limit reached|1806159600', '2027-03-27T15:00Z'],
  [
    "You've hit your usage limit. Upgrade, or try again at Apr 23rd, 2027 10:42 AM.",
    '2027-04-23T10:42',
  ],
  ["You've hit your usage limit. Try again in 2 hours 5 minutes.", '2027-03-27T15:05Z'],
  ['Your quota will reset after 1h2m3s.', '2027-03-27T14:02:03Z'],
])('the reset in: %s', (text, instant) => expect(resetIn(text, NOW)).toBe(Date.parse(instant)))

test.each([
  'Usage limit reached. Try again later.',
  'The server is down. Try again in 5 minutes.',
  "You've hit your limit · resets 1am (Not/AZone)",
  'Usage limit: try again at Apr 23rd, 2020 10:42 AM.',
])('no reset in: %s', (text) => expect(resetIn(text, NOW)).toBeUndefined())
