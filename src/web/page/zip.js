// A ZIP file, by PKWARE's APPNOTE, section 4.3. The browser's gzip gives both the deflated bytes
// and their CRC: ten bytes of header come before them, and the CRC and the length after.

/** Little-endian numbers. @param {2 | 4} size of each, in bytes @param {number[]} numbers */
function littleEndian(size, ...numbers) {
  return new Uint8Array(numbers.flatMap((n) => [n, n >> 8, n >> 16, n >> 24].slice(0, size)));
}

/** @param {NamedBlob[]} files */
async function zip(files) {
  const VERSION = 20;
  const UTF8_NAMES = 1 << 11;
  const DEFLATED = 8;
  const now = new Date();
  const time = (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1);
  const date = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  /** @type {BlobPart[]} */ const entries = [];
  /** @type {BlobPart[]} */ const directory = [];
  let offset = 0;
  for (const {path, blob} of files) {
    const gzip = await new Response(
      blob.stream().pipeThrough(new CompressionStream('gzip')),
    ).blob();
    const name = new Blob([path]);
    const data = gzip.slice(10, -8);
    const header = [
      littleEndian(2, VERSION, UTF8_NAMES, DEFLATED, time, date),
      gzip.slice(-8, -4),
      littleEndian(4, data.size, blob.size),
      littleEndian(2, name.size, 0),
    ];
    const entry = new Blob(['PK\x03\x04', ...header, name, data]);
    entries.push(entry);
    directory.push(
      'PK\x01\x02',
      littleEndian(2, VERSION),
      ...header,
      littleEndian(2, 0, 0, 0),
      littleEndian(4, 0, offset),
      name,
    );
    offset += entry.size;
  }
  const list = new Blob(directory);
  return new Blob(
    [
      ...entries,
      list,
      'PK\x05\x06',
      littleEndian(2, 0, 0, files.length, files.length),
      littleEndian(4, list.size, offset),
      littleEndian(2, 0),
    ],
    {type: 'application/zip'},
  );
}
