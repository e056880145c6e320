// What `up` asks without --pharo, but with the image's usual address replaced by one that is none.
import { offerImages } from '../../../runner/cli/service/offer-images.ts'
import { LiveOutput } from '../../../runner/cli/terminal/live-output.ts'
import { Home } from '../../../runner/home/home.ts'

const home = await Home.create(process.env.PHARO_RELAY_HOME)
const options = { pharo: 'none', isPharoGuessed: true }
await offerImages(home, options, new LiveOutput(false), new AbortController().signal)
