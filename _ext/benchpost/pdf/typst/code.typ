// Highlighted code. Pygments has already split it into tokens, as it does for the website.
#import "elements.typ": muted, wash

#let keyword = text.with(fill: rgb("#a61e4d"))
#let literal = text.with(fill: rgb("#0b6b3a"))
#let constant = text.with(fill: rgb("#0550ae"))
#let name = text.with(fill: rgb("#6639ba"))
#let comment = text.with(fill: muted)

#let marker = (width: 100%, fill: rgb("#fff3bf"), outset: (x: 8pt, y: 0.18em))

#let code-size = 8.2pt
#let smallest-code-size = 7pt
// The advance of DejaVu Sans Mono.
#let column-width = 0.602

// `widest` is the number of columns in the longest line. `marked` counts lines from 1.
// A notebook's output has no background, which tells it from the code above it.
#let code-block(widest: 0, first-number: none, marked: (), is-short: false, is-output: false, ..lines) = {
  let lines = lines.pos()
  let gutter = if first-number == none { 0 } else { str(first-number + lines.len()).len() + 2 }
  show raw.where(block: true): _ => block(
    width: 100%,
    fill: if not is-output { wash },
    inset: if is-output { (x: 8pt) } else { 8pt },
    spacing: 11pt,
    radius: 2pt,
    layout(space => {
      // Smaller type is better than wrapped lines, as long as it saves them all.
      let fitting = space.width / ((widest + gutter + 0.5) * column-width)
      let size = if fitting < smallest-code-size { 7.6pt } else { calc.min(fitting, code-size) }
      set text(size: size, lang: "en", dir: ltr, top-edge: 0.8em, bottom-edge: -0.2em)
      set par(justify: false, leading: 0.36em, spacing: 0.36em)
      set align(left)
      for (index, line) in lines.enumerate() {
        let number = if first-number != none {
          box(width: gutter * column-width * 1em, pdf.artifact(comment(str(first-number + index))))
        }
        let row = par(hanging-indent: (gutter + 2) * column-width * 1em, number + line)
        // No page starts or ends with a single line.
        let sticky = index < lines.len() - 1 and (is-short or index in (0, lines.len() - 2))
        if index + 1 in marked {
          block(..marker, spacing: 0.36em, sticky: sticky, row)
        } else if sticky {
          block(spacing: 0.36em, sticky: true, row)
        } else { row }
      }
    }),
  )
  raw(block: true, "")
}

#let signature(body) = {
  let line = par(justify: false, hanging-indent: 1.5em, body)
  block(width: 100%, fill: wash, inset: 6pt, below: 0.4em, radius: 2pt, sticky: true, line)
}
