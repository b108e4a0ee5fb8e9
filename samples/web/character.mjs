import createModule from "./player.mjs";

// Opens a character in the bytes of a pack. Returns a function that moves its clip on by some seconds, and gives nine
// floats for each of its triangles. They are valid until the next call.
export async function openCharacter(pack, source, clip) {
  const module = await createModule();
  const place = module._room_for_pack(pack.length);
  module.HEAPU8.set(pack, place);
  const error = module.ccall("open_character", "string", ["string", "string"], [source, clip]);
  if (error) throw new Error(error);
  return seconds => {
    const count = module._advance(seconds);
    const first = module._corners() / 4;
    return module.HEAPF32.subarray(first, first + 9 * count);
  };
}
