// Typst lays a book out again until its page numbers hold, and keeps each attempt in memory. In
// the first it knows no heading, so the contents are empty, and all later pages move in the
// second. Lines that take the same room save a third attempt; if they miss, only that is lost.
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
