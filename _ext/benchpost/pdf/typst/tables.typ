// Tables, sized as a browser would size them, and always inside the margins.
//
// A table that is too wide wraps its cells, then takes smaller type, then turns to landscape,
// and at last is printed in parts, each with the first column.
#import "elements.typ": captioned, hairline, keep, tones

#let type-sizes = (8.5pt, 7.8pt, 7.1pt)
#let padding = 0.55em
#let strong-rule = 0.8pt + rgb("#16181d")
#let thin-rule = 0.5pt + strong-rule.paint
#let defaults = (
  colspan: 1,
  rowspan: 1,
  align: start,
  is-header: false,
  is-tall: false,
  room: 0,
  is-best: false,
  starts-group: false,
  may-be-widest: false,
)

// The width in ems of a cell that holds the widest of `bodies`. They are measured in a table, so
// that the template's rules for tables apply; `base` saves laying out its grid if it can.
#let widest(bodies) = if bodies == () { 0 } else {
  let size = type-sizes.first()
  let lines = { set par(justify: false); text(size: size, bodies.join(linebreak())) }
  let probe = [#table(stroke: none, inset: (x: 0pt, y: padding), lines)<measured>]
  measure(probe).width / size + 2 * padding.em + 0.05
}

// For each column, in ems: its widest word, its widest body cell, and its widest cell of all.
#let measure-columns(cells, words) = {
  let columns = words.map(_ => (head: (), body: ()))
  let special = ()
  for cell in cells {
    if not cell.may-be-widest { continue }
    if cell.colspan > 1 or cell.room > 0 { special.push(cell) } else {
      columns.at(cell.x).at(if cell.is-header { "head" } else { "body" }).push(cell.body)
    }
  }
  for (x, column) in columns.enumerate() {
    let word = calc.max(2, widest(words.at(x)))
    let body = calc.max(word, widest(column.body))
    columns.at(x) = (word: word, body: body, all: calc.max(body, widest(column.head)))
  }
  for cell in special.sorted(key: cell => cell.colspan) {
    let width = calc.max(widest((cell.body,)), cell.room + 2 * padding.em)
    let spanned = range(cell.x, cell.x + cell.colspan)
    for key in if cell.is-header or cell.colspan > 1 { ("all",) } else { ("body", "all") } {
      let lack = calc.max(0, width - spanned.map(x => columns.at(x).at(key)).sum())
      for x in spanned { columns.at(x).at(key) += lack / cell.colspan }
    }
  }
  // Prose needs room for a few words on a line.
  columns.map(column => (
    ..column,
    least: calc.max(column.word, calc.min(column.body, 4 + column.body / 8, 11)),
  ))
}

// Widen the columns towards `goals`, as far as `room` allows. Small needs are met first.
#let widen(widths, goals, room) = {
  for _ in range(3) {
    let needs = widths.zip(goals).map(((width, goal)) => calc.max(0, goal - width))
    let spare = room - widths.sum()
    let weight = needs.map(calc.sqrt).sum()
    if spare <= 0 or weight == 0 { break }
    widths = widths.zip(needs).map(((width, need)) => {
      width + calc.min(need, spare * calc.sqrt(need) / weight)
    })
  }
  widths
}

#let least(columns) = columns.map(column => column.least).sum()

// The groups of columns to print together.
#let split(columns, room) = {
  let groups = ((0,),)
  for x in range(1, columns.len()) {
    let wider = (..groups.last(), x)
    if wider.len() > 2 and least(wider.map(x => columns.at(x))) > room {
      groups.push((0, x))
    } else { groups.last() = wider }
  }
  groups
}

#let rows(cells) = cells.fold(0, (most, cell) => calc.max(most, cell.y + cell.rowspan))

#let draw(cells, columns, shown, shares, width) = {
  // From all the columns, so that the parts of a table have the same type.
  let size = type-sizes.find(size => least(columns) * size <= width)
  if size == none { size = type-sizes.last() }
  let columns = shown.map(x => columns.at(x))
  let room = width / size
  let widths = columns.map(column => column.least * calc.min(1, room / least(columns)))
  if shares != none { widths = widen(widths, shown.map(x => shares.at(x) * room), room) }
  widths = widen(widths, columns.map(column => column.body), room)
  widths = widen(widths, columns.map(column => column.all), room)
  // Nearly as wide as the text looks like a mistake.
  if widths.sum() > 0.8 * room { widths = widths.map(width => width * room / widths.sum()) }

  let (head, body) = ((), ())
  for cell in cells {
    let spanned = shown.filter(x => cell.x <= x and x < cell.x + cell.colspan)
    if spanned == () { continue }
    let placed = table.cell(
      x: shown.position(x => x == spanned.first()),
      y: cell.y,
      colspan: spanned.len(),
      rowspan: cell.rowspan,
      align: cell.align + if cell.is-header { bottom } else { top },
      breakable: cell.is-tall,
      ..if cell.is-best { (fill: tones.info.lighten(91%)) },
      ..if cell.starts-group { (stroke: (top: thin-rule)) },
      cell.body,
    )
    if cell.is-header { head.push(placed) } else { body.push(placed) }
  }
  let header-rows = rows(cells.filter(cell => cell.is-header))
  set text(size: size, top-edge: 0.73em)
  set par(justify: false, leading: 0.55em, spacing: 0.8em)
  table(
    columns: widths.map(width => width * size),
    inset: (x: padding, y: 0.6em),
    stroke: (_, y) => (top: if y == 0 { strong-rule } else { hairline }, bottom: hairline),
    ..if head != () { (table.header(..head, table.hline(y: header-rows, stroke: thin-rule)),) },
    ..body,
    table.hline(y: rows(cells), stroke: strong-rule),
  )
}

// The width of the text, upright and on its side. `layout` would know, but cannot turn the page.
#let text-widths() = {
  let margin = page.margin
  let sides = if type(margin) != dictionary { (margin, margin) } else {
    (("left", "inside"), ("right", "outside")).map(((side, bound)) => {
      margin.at(side, default: margin.at(bound, default: auto))
    })
  }
  (page.width, page.height).map(width => width - sides.map(side => {
    if side == auto { return 2.5 / 21 * calc.min(page.width, page.height) }
    let side = side + 0% + 0pt
    side.ratio * width + side.length.to-absolute()
  }).sum())
}

// `words` holds each column's longest words, and `heading` one that must stay with the table.
#let data-table(
  words: (),
  shares: none,
  caption: none,
  heading: none,
  may-turn: false,
  is-short: false,
  size-hint: none,
  has-notes: false,
  ..cells,
) = context {
  let cells = cells.pos().map(cell => defaults + cell)
  let columns = measure-columns(cells, words)
  let tables = layout(space => {
    for shown in split(columns, space.width / type-sizes.last()) {
      align(center, draw(cells, columns, shown, shares, space.width))
    }
  })
  let whole = captioned(table, caption, above: true, tables)
  if is-short {
    let below = if has-notes { 0.9em } else { 1.5em }
    let kept = keep(size-hint: size-hint, em: type-sizes.first(), whole)
    whole = block(above: 1.5em, below: below, sticky: has-notes, kept)
  }
  let can-turn = may-turn and auto not in (page.width, page.height) and not page.flipped
  if can-turn and least(columns) * type-sizes.last() > text-widths().first() {
    page(flipped: true, heading + whole)
  } else { heading + whole }
}
