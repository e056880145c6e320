// Classes that answer what pharo-agentic-browser's model does, each from a dictionary.
import type { TestImage } from '../../support/pharo/driver.ts'

const SELECTORS = {
  AbTopic:
    'topicId title workingDirectoryPath agentArguments packagePrefixes sessionId status client topicGoal messages',
  AbTopicGoal: 'description result',
  AbMessage: 'sender text isThink isApprovalRequest lastUpdated approvalOption',
}

export async function installModel(image: TestImage) {
  for (const [name, selectors] of Object.entries(SELECTORS)) {
    await image.evaluate(`| class |
      class := (Object << #${name}) slots: { #fields }; package: 'AbStandIns'; install.
      class compile: 'fields: all fields := all'.
      #(${selectors}) do: [ :each | class compile: each , ' ^ fields at: ''' , each , ''' ifAbsent: [ nil ]' ].
      nil`)
  }
  await image.evaluate(`| class |
    class := (Object << #AbTopicManager) sharedVariables: { #Topics }; package: 'AbStandIns'; install.
    class compile: 'topics ^ Topics ifNil: [ Topics := OrderedCollection new ]'.
    class class compile: 'default ^ self new'.
    nil`)
}

/** Replaces the image's topics. A message's `at` is an ISO time. */
export function setTopics(image: TestImage, topics: object[]) {
  const json = JSON.stringify(topics).replaceAll("'", "''")
  return image.evaluate(`AbTopicManager default topics removeAll.
    (STONJSON fromString: '${json}') do: [ :topic |
      topic at: 'messages' put: ((topic at: 'messages') collect: [ :each |
        each at: 'lastUpdated' put: (DateAndTime fromString: (each at: 'at')).
        AbMessage new fields: each ]).
      topic at: 'topicGoal' ifPresent: [ :goal | topic at: 'topicGoal' put: (AbTopicGoal new fields: goal) ].
      AbTopicManager default topics add: (AbTopic new fields: topic) ].
    nil`)
}
