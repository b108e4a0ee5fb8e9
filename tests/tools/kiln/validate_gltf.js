// Runs Khronos's validator on each file that is named, and fails if it finds an error.
const files = require("fs");
const validator = require("gltf-validator");

(async () => {
  const names = process.argv.slice(2);
  let failed = 0;
  for (const name of names) {
    const { issues } = await validator.validateBytes(new Uint8Array(files.readFileSync(name)));
    for (const error of issues.messages.filter((message) => message.severity === 0)) {
      console.log(`${name}: ${error.pointer}: ${error.message}`);
    }
    failed += issues.numErrors > 0 ? 1 : 0;
  }
  console.log(`${names.length - failed} valid, ${failed} invalid`);
  process.exitCode = failed > 0 || names.length === 0 ? 1 : 0;
})();
