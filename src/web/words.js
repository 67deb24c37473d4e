// For the page and the worker alike.

/** Options as the words of a command line. A value stays in its option's word, so that none can be
 * taken for an option or for an option file.
 * @param {OptionRow[]} table @param {Options} options */
function wordsOf(table, options) {
  return table
    .filter(({name}) => name in options)
    .map(({name, kind}) => (kind === 'flag' ? `--${name}` : `--${name}=${options[name]}`));
}
