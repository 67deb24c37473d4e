// The controls, which come from the option tables. An element with data-option gets the control of
// that option, and "All options" gets one for every row. index.html may add:
//
//   data-label                     in place of the option's name
//   data-chips                     a button for each choice, in place of a list
//   data-range="MIN MAX STEP"      a slider over the useful values; the field takes any
//   data-key                       the letter that steps through the choices

/** @typedef {(state: State) => void} Update */
/** @typedef {(row: OptionRow, id: string, range?: string) => [HTMLElement[], Update]} Control */

/** @type {Update[]} */ const controlUpdates = [];

/** What a file can be taken for. @type {Record<string, string>} */
const roleNames = {
  height: 'Heights',
  normal: 'Normal map',
  color: 'Colour map',
  gloss: 'Gloss map',
  env: 'Sky',
  mesh: 'Object',
  dudv: 'du/dv map',
  env2d: 'Flat sky',
};

/** @param {string} path */
const fileName = (path) => path.slice(path.lastIndexOf('/') + 1);

/** Leaves a list alone if nothing in it has changed, since it may be open.
 * @param {HTMLSelectElement} select @param {string[][]} items value and text
 * @param {string} value */
function selectFill(select, items, value) {
  const key = JSON.stringify(items);
  if (select.dataset.items !== key)
    select.replaceChildren(...items.map(([value, text]) => new Option(text, value)));
  select.dataset.items = key;
  if (select.value !== value) select.value = value;
}

/** The text of a list's item for no value, if the option can do without one.
 * @param {OptionRow} row @param {Options} values */
function emptyItem({name, kind}, values) {
  if (name === 'height') return values.normal ? 'a normal map' : values.mesh && "the model's own";
  return (name === 'mistake' || (kind === 'path' && name !== 'env')) && 'none';
}

/** @type {Control} */
function listControl(row, id) {
  const {name, kind, choices} = row;
  const select = make('select', {id, onchange: () => change({[name]: select.value || false})});
  const offered = name === 'renderer' ? ['es', 'cpu'] : choices;
  /** @type {Update} */
  const update = ({values, files}) => {
    const value = values[name] ?? '';
    const own = files.filter((file) => kind === 'path' && file.usable && !file.partOf);
    const names = new Set([...offered, ...own.map((file) => file.path), value]);
    const items = [...names].filter(Boolean).map((name) => [name, fileName(name)]);
    const empty = emptyItem(row, values);
    selectFill(select, empty ? [['', empty], ...items] : items, value);
  };
  return [[select], update];
}

/** @type {Control} */
function chipsControl({name, choices}, id) {
  const isScene = name === 'scene';
  const radios = [...(isScene ? [''] : []), ...choices].map((value) =>
    make('input', {
      type: 'radio',
      name: id,
      value,
      onclick: () => (isScene ? show(value ? {scene: value} : {}) : change({[name]: value})),
    }),
  );
  const chips = make(
    'div',
    {className: `chips ${name}`, role: 'radiogroup'},
    ...radios.map((radio) => make('label', {}, radio, radio.value || 'demo')),
  );
  chips.setAttribute('aria-labelledby', `${id}-label`);
  return [
    [chips],
    ({values}) => {
      for (const radio of radios)
        radio.checked = radio.value === (values[name] ?? '') && !(name === 'shape' && values.mesh);
    },
  ];
}

/** @type {Control} */
function flagControl({name}, id) {
  const box = make('input', {
    id,
    type: 'checkbox',
    onchange: () => change({[name]: box.checked && ''}),
  });
  return [[box], ({values}) => (box.checked = name in values)];
}

/** An empty field gives the option back its default. The slider of "8x4" keeps the proportion.
 * @type {Control} */
function numbersControl({name, pattern}, id, range) {
  const field = make('input', {
    id,
    type: 'text',
    placeholder: pattern,
    spellcheck: false,
    autocomplete: 'off',
  });
  let typing = false;
  let shown = '';
  field.oninput = () => (typing = true);
  field.onchange = field.onblur = () => {
    if (typing) change({[name]: field.value.trim() || null});
    typing = false;
  };
  const [min, max, step] = range?.split(' ') ?? [];
  const slider = make('input', {type: 'range', min, max, step});
  slider.setAttribute('aria-labelledby', `${id}-label`);
  const fill = () =>
    slider.style.setProperty('--part', `${(+slider.value - +min) / (+max - +min)}`);
  slider.oninput = () => {
    const [first, second] = shown.split('x');
    field.value =
      slider.value + (second ? `x${+((+slider.value * +second) / +first).toFixed(3)}` : '');
    fill();
    change({[name]: field.value});
  };
  return [
    range ? [slider, field] : [field],
    ({values}) => {
      shown = values[name] ?? '';
      if (!typing) field.value = shown;
      slider.value = `${parseFloat(shown)}`;
      fill();
    },
  ];
}

const controlOfKind = {
  choice: listControl,
  path: listControl,
  flag: flagControl,
  numbers: numbersControl,
};

/** @param {HTMLElement} place @param {OptionRow} row */
function controlBuild(place, row) {
  const id = `control-${controlUpdates.length}`;
  const {label, chips, range, key} = place.dataset;
  const control = chips === undefined ? controlOfKind[row.kind] : chipsControl;
  const [parts, update] = control(row, id, range);
  place.classList.add('control');
  place.title = `--${row.name}: ${row.help}${key ? ` (key ${key.toUpperCase()})` : ''}`;
  place.append(make('label', {id: `${id}-label`, htmlFor: id}, label ?? row.name), ...parts);
  controlUpdates.push(update);
}

/** @param {OptionRow[]} table */
function controlsBuild(table) {
  let group = '';
  for (const row of table.filter(({name}) => name !== 'size' && name !== 'scene')) {
    if (row.group !== group) byId('all-options').append(make('h3', {}, (group = row.group)));
    byId('all-options').appendChild(make('div')).dataset.option = row.name;
  }
  for (const place of all('[data-option]')) {
    const row = table.find(({name}) => name === place.dataset.option);
    if (!row) throw new Error(`there is no option '${place.dataset.option}'`);
    controlBuild(place, row);
  }
}

/** Each file with what it was taken for, in a list that changes that. @type {Update} */
function filesShow({files}) {
  const list = byId('files');
  const listed = files.filter((file) => file.usable && !file.partOf);
  const key = JSON.stringify(files.map(({path, roles, partOf}) => [path, roles, partOf]));
  if (list.dataset.key === key) return;
  list.dataset.key = key;
  const focused = document.activeElement?.id;
  list.replaceChildren(
    ...listed.map(({path, roles: [role]}, index) => {
      const select = make('select', {id: `file-${index}`});
      selectFill(select, [['', 'Not used'], ...Object.entries(roleNames)], role ?? '');
      select.onchange = () => {
        list.dataset.key = '';
        change({...(role && {[role]: null}), ...(select.value && {[select.value]: path})});
      };
      const parts = files.filter((file) => role && file.partOf === role).length;
      const more = make('small', {}, parts ? `with ${parts} more file${parts > 1 ? 's' : ''}` : '');
      const label = make('label', {htmlFor: select.id, title: path}, fileName(path), more);
      return make('li', {}, label, select);
    }),
  );
  if (focused?.startsWith('file-')) document.getElementById(focused)?.focus();
}

/** @param {string} name of the map's option @param {ImageData | null} picture */
function thumbnailShow(name, picture) {
  document.getElementById(`map-${name}`)?.remove();
  if (!picture) return;
  const {width, height} = picture;
  const canvas = make('canvas', {width, height, role: 'img', ariaLabel: roleNames[name]});
  canvas.getContext('2d')?.putImageData(picture, 0, 0);
  const caption = make('figcaption', {}, roleNames[name]);
  const figure = make('figure', {id: `map-${name}`}, canvas, caption);
  figure.style.order = `${Object.keys(roleNames).indexOf(name)}`;
  byId(name === 'height' || name === 'normal' ? 'bump-maps' : 'other-maps').append(figure);
}
