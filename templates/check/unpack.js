// The chosen files, with what a .zip or a .gz holds in its place. One that cannot be opened stays
// as it is, and reading it says so.
const MAX_UNPACKED_BYTES = 256 * 2 ** 20;

async function matchFiles(chosen) {
  const files = [];
  for (const file of chosen) files.push(await unpack(file).catch(() => [file]));
  return joinGnubgFiles(files.flat());
}

async function unpack(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first === 0x1f && second === 0x8b) return [await inflate(file, "gzip", file.name.replace(/\.gz$/i, ""))];
  return first === 0x50 && second === 0x4b && file.size <= MAX_UNPACKED_BYTES ? unzip(file) : [file];
}

// It stops once the file is too large to be read.
async function inflate(packed, format, name) {
  const reader = packed.stream().pipeThrough(new DecompressionStream(format)).getReader(), chunks = [];
  for (let size = 0; size <= MAX_FILE_BYTES; size += chunks.at(-1).length) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
  }
  return new File(chunks, name);
}

// By the central directory: sections 4.3.7, 4.3.12 and 4.3.16 of PKWARE's APPNOTE.TXT.
async function unzip(file) {
  const view = new DataView(await file.arrayBuffer()), members = [];
  const u16 = (at) => view.getUint16(at, true), u32 = (at) => view.getUint32(at, true);
  let end = view.byteLength - 22, unpacked = 0;
  while (u32(end) !== 0x06054b50) end--;
  for (let at = u32(end + 16); u32(at) === 0x02014b50; at += 46 + u16(at + 28) + u16(at + 30) + u16(at + 32)) {
    const path = new TextDecoder().decode(new Uint8Array(view.buffer, at + 46, u16(at + 28)));
    if (/\/$|(^|\/)\.[^./]/.test(path)) continue; // A folder, or a system's hidden file.
    const header = u32(at + 42), start = header + 30 + u16(header + 26) + u16(header + 28);
    const data = file.slice(start, start + u32(at + 20)), name = `${file.name}/${path}`;
    members.push(u16(at + 10) ? await inflate(data, "deflate-raw", name) : new File([data], name));
    unpacked += members.at(-1).size;
    if (u16(at + 8) & 1 || unpacked > MAX_UNPACKED_BYTES) return [file]; // Encrypted, or too much.
  }
  return members.length ? members : [file];
}
