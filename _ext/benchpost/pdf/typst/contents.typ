// Typst repeats a book's layout until the page numbers settle, and keeps every pass in memory.
// In the first pass the contents are empty, so all later pages would move in the second.
// Placeholder lines of the same height avoid a third pass. A wrong height costs only that pass.
#import "elements.typ": sans

// As `contents` in template.typ sets them. Each line is (level, title), with level 0 for a part.
#let stand-in-lines(lines) = for (level, title) in lines {
  if level == 0 {
    block(above: 22pt, sticky: true, sans(size: 9pt, weight: 600, title))
  } else {
    let inset = (left: (level - 1) * 11pt, right: 28pt)
    block(above: 11pt, breakable: false, inset: inset, sans(size: 9.5pt, weight: 500, title))
  }
}

#let room-for-contents(lines, body) = {
  show outline: it => if query(outline) == () { stand-in-lines(lines) + it } else { it }
  body
}
