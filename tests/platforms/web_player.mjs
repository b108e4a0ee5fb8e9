// Says of the web sample's pose what tests/consumer/player.c says of its own.
//     node web_player.mjs SAMPLE_FOLDER PACK SOURCE CLIP
import {readFileSync} from "node:fs";

const [folder, pack, source, clip] = process.argv.slice(2);
const {openCharacter} = await import(`${folder}/character.mjs`);
const floats = (await openCharacter(readFileSync(pack), source, clip))(0.5);
const top = Math.max(...floats.filter((value, at) => at % 3 == 1));
console.log(`${floats.length / 9} triangles, ${clip} at 0.50 s, top at ${top.toFixed(3)}`);
