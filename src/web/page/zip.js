// A ZIP file, by PKWARE's APPNOTE, section 4.3. The browser's gzip gives both the deflated bytes
// and their CRC: ten bytes of header come before them, and the CRC and the length after.

/** Little-endian numbers. @param {2 | 4} size of each, in bytes @param {number[]} numbers */
function littleEndian(size, ...numbers) {
  return new Uint8Array(numbers.flatMap((n) => [n, n >> 8, n >> 16, n >> 24].slice(0, size)));
}

/** @param {NamedBlob[]} files */
export async function zip(files) {
  const VERSION = 20;
  const UTF8_NAMES = 1 << 11;
  const DEFLATED = 8;
  const now = new Date();
  const time = (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1);
  const date = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  let [entries, directory] = [new Blob(), new Blob()];
  for (const {path, blob} of files) {
    const packed = blob.stream().pipeThrough(new CompressionStream('gzip'));
    const gzip = await new Response(packed).blob();
    const [name, data] = [new Blob([path]), gzip.slice(10, -8)];
    const header = new Blob([
      littleEndian(2, VERSION, UTF8_NAMES, DEFLATED, time, date),
      gzip.slice(-8, -4),
      littleEndian(4, data.size, blob.size),
      littleEndian(2, name.size, 0),
    ]);
    const record = [header, littleEndian(2, 0, 0, 0), littleEndian(4, 0, entries.size), name];
    directory = new Blob([directory, 'PK\x01\x02', littleEndian(2, VERSION), ...record]);
    entries = new Blob([entries, 'PK\x03\x04', header, name, data]);
  }
  const counts = littleEndian(2, 0, 0, files.length, files.length);
  const end = ['PK\x05\x06', counts, littleEndian(4, directory.size, entries.size), '\0\0'];
  return new Blob([entries, directory, ...end], {type: 'application/zip'});
}
