// Writes the zips that a library refuses to: with repeated names, links and false sizes.

import { constants, crc32, deflateRawSync } from "node:zlib";

function numbers(...fields) {
  const parts = fields.map(([bytes, value]) => {
    const part = Buffer.alloc(bytes);
    part.writeUIntLE(value, 0, bytes);
    return part;
  });
  return Buffer.concat(parts);
}

/** An entry has `name`, and `content` or ready `deflated` bytes; `mode` and `size` may be anything. */
export function rawZip(entries) {
  const bodies = [];
  const directory = [];
  let offset = 0;
  for (const {
    name,
    content = "",
    mode = 0o100644,
    deflated,
    size = Buffer.byteLength(content),
  } of entries) {
    const path = Buffer.from(name);
    const data = deflated ?? Buffer.from(content);
    const shared = Buffer.concat([
      // Version needed, flags, method, time and date.
      numbers([2, 20], [2, 0], [2, deflated ? 8 : 0], [2, 0], [2, 0x21]),
      numbers([4, crc32(content)], [4, data.length], [4, size], [2, path.length], [2, 0]),
    ]);
    const madeOnUnix = numbers([4, 0x02014b50], [2, 0x0314]);
    directory.push(madeOnUnix, shared, numbers([6, 0], [4, mode * 0x10000], [4, offset]), path);
    const body = Buffer.concat([numbers([4, 0x04034b50]), shared, path, data]);
    bodies.push(body);
    offset += body.length;
  }
  const listing = Buffer.concat(directory);
  const count = [2, entries.length];
  const end = numbers([4, 0x06054b50], [4, 0], count, count, [4, listing.length], [4, offset], [2, 0]);
  return Buffer.concat([...bodies, listing, end]);
}

/** Zeros, deflated without ever holding them all. */
export function deflatedZeros(mebibytes) {
  const block = deflateRawSync(Buffer.alloc(2 ** 20), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([...Array(mebibytes).fill(block), deflateRawSync("")]);
}
