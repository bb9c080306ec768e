// The panels of one figure, in as few rows as their pictures fit in.
#import "elements.typ": text-height

#let gutter = 10pt
#let narrowest-caption = 80pt

// Each panel has a `body`, its `pictures` alone, and the `most` of a row that it may take.
#let subfigures(..panels) = layout(space => {
  if space.width.pt() == calc.inf { return panels.pos().map(panel => panel.body).join() }
  let rows = ()
  let spare = 0pt
  for panel in panels.pos() {
    let wanted = calc.max(measure(panel.pictures).width, narrowest-caption)
    let width = calc.max(1pt, calc.min(wanted, panel.most * (space.width + gutter) - gutter))
    if width > spare + 0.1pt {
      rows.push(())
      spare = space.width
    }
    rows.last().push((width: width, body: panel.body))
    spare -= width + gutter
  }
  for row in rows {
    if row.len() == 1 and panels.pos().all(panel => panel.most == 100%) {
      row.first().body
      continue
    }
    let columns = row.map(panel => panel.width)
    let cells = grid(columns: columns, column-gutter: gutter, ..row.map(panel => panel.body))
    set par(justify: false)
    align(center, block(breakable: measure(cells).height > 0.9 * text-height(), cells))
  }
})
