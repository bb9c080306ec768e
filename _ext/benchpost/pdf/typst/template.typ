// The page template. To change it, copy this file and name the copy in `benchpost_pdf_template`.

#let accent = rgb("#1d4ed8")
#let ink = rgb("#16181d")
#let muted = rgb("#5b6270")
#let hairline = 0.5pt + rgb("#d3d7de")

#let sans(info, ..style) = text(font: ("Inter", ..info.fonts), ..style)
#let eyebrow(info, body) = sans(info, size: 9pt, weight: 600, fill: accent, body)

#let running-head(info, first, second) = sans(info, size: 7.5pt, fill: muted, {
  set par(justify: false)
  let clusters = second.clusters()
  if clusters.len() > 85 { second = clusters.slice(0, 82).join().trim() + "…" }
  grid(columns: (auto, 1fr), column-gutter: 2em, first, align(end, second))
})

// Paper, type and headings: what a book and a paper share.
#let style(info, body) = {
  set page(
    paper: info.paper,
    margin: (x: 12.5%, top: 9%, bottom: 9%),
    numbering: "1",
    footer: context align(center, sans(info, size: 8pt, fill: muted, counter(page).display())),
  )
  set text(font: ("Libertinus Serif", ..info.fonts), size: 11pt, fill: ink, hyphenate: false)
  // Otherwise a character from another font would push its line down.
  set text(top-edge: 0.66em)
  set par(justify: true, leading: 0.62em, spacing: 1.05em)
  set list(indent: 0.4em, body-indent: 0.6em, marker: ([•], [–]).map(text.with(fill: muted)))
  set enum(indent: 0.2em, body-indent: 0.6em)
  show link: set text(fill: accent)
  show raw: set text(font: ("DejaVu Sans Mono", ..info.fonts))
  show math.equation: set text(font: ("New Computer Modern Math", ..info.fonts))
  show footnote.entry: set par(justify: false)
  set footnote.entry(separator: line(length: 25%, stroke: hairline), indent: 0pt)
  show table: set text(font: ("Inter", ..info.fonts))
  // Beside Inter, code needs less shrinking than beside the serif.
  show table: it => { show raw: set text(size: 1.15em); it }
  // For labels in drawings whose own font is not at hand.
  show image: set text(font: ("Inter", ..info.fonts))
  show figure: set block(spacing: 1.5em)
  show figure.caption: set text(font: ("Inter", ..info.fonts), size: 8.5pt)

  show heading: set text(font: ("Inter", ..info.fonts), size: 10pt, weight: 600)
  show heading: set par(justify: false, leading: 0.5em)
  show heading: set block(above: 17pt, below: 9pt)
  show heading.where(depth: 1): set text(size: 21pt, weight: 700)
  show heading.where(depth: 1): set block(above: 10pt, below: 16pt)
  show heading.where(depth: 2): set text(size: 14pt)
  show heading.where(depth: 2): set block(above: 24pt, below: 11pt)
  show heading.where(depth: 3): set text(size: 11.5pt)
  body
}

#let byline(info) = if info.authors != () or info.date != none {
  set par(justify: false, spacing: 0.9em)
  let affiliations = info.authors.map(author => author.affiliations).flatten().dedup()
  let marks(author) = if affiliations.len() > 1 {
    author.affiliations.map(name => str(affiliations.position(other => other == name) + 1))
  } else { () }
  let named(author) = box({
    author.name
    super((marks(author) + if author.equal { ("*",) }).join(",", default: ""))
  })
  let notes = affiliations.enumerate(start: 1).map(((number, name)) => {
    if affiliations.len() > 1 { super(str(number)) }
    name
  })
  if info.authors.any(author => author.equal) { notes.push[\* #info.at("equal", default: "Equal contribution")] }
  block(sticky: true, below: 18pt, sans(info, size: 9pt, {
    if info.authors != () { par(text(weight: 500, info.authors.map(named).join(", "))) }
    if notes != () { par(text(size: 8pt, fill: muted, notes.join("  ·  "))) }
    if info.date != none { par(text(fill: muted, info.date)) }
  }))
}

#let cover(info) = page(footer: none, margin: (x: 12.5%, y: 12%), {
  set par(justify: false, leading: 0.4em)
  v(1fr)
  line(length: 56pt, stroke: 4pt + accent)
  v(6pt)
  show title: sans.with(info, size: 38pt, weight: 700, tracking: -0.02em)
  title(info.title)
  if info.version != none { block(above: 20pt, sans(info, size: 16pt, fill: muted, info.version)) }
  v(2fr)
  sans(info, size: 10pt, {
    set par(leading: 0.6em, spacing: 0.9em)
    for author in info.authors { par(text(size: 13pt, weight: 600, author.name)) }
    set text(fill: muted)
    par(info.date)
    if info.url != none { par(link(info.url)) }
    if info.copyright != none { par[© #info.copyright] }
  })
})

#let contents(info) = {
  set par(justify: false)
  show link: set text(fill: ink)
  show outline.entry: entry => {
    let heading = entry.element
    let is-part = heading.at("label", default: none) == <part>
    let indent = (heading.level - 1) * 11pt
    let row = link(heading.location(), grid(
      columns: (indent, 1fr, 28pt),
      [],
      entry.body() + [ ] + box(width: 1fr, line(length: 100%, stroke: hairline)),
      align(end + bottom, entry.page()),
    ))
    if is-part {
      block(above: 22pt, sticky: true, link(heading.location(), eyebrow(info, entry.body())))
    } else if heading.depth == 1 {
      block(above: 11pt, breakable: false, sans(info, size: 9.5pt, weight: 500, row))
    } else {
      block(above: 6.5pt, breakable: false, text(size: 10pt, row))
    }
  }
  heading(outlined: false, bookmarked: true, info.contents)
  outline(title: none)
}

#let book(info, body) = style(info, {
  show <part>: part => block(below: 12pt, sticky: true, eyebrow(info, part.body))
  cover(info)
  contents(info)
  body
})

// One page of the site, inside `book`.
#let chapter(info, body) = {
  set page(header: context if locate(info.start).page() < here().page() {
    running-head(info, info.project, info.title)
  })
  v(24pt)
  info.heading
  byline(info)
  body
}

// One page of the site as a document of its own.
#let paper(info, body) = style(info, {
  set page(header: context if here().page() > 1 { running-head(info, info.project, info.title) })
  let site = if info.url == none { info.project } else { link(info.url, info.project) }
  block(below: 14pt, eyebrow(info, site))
  {
    show title: set text(font: ("Inter", ..info.fonts), size: 21pt, weight: 700)
    show title: set par(justify: false, leading: 0.5em)
    show title: set block(below: 16pt)
    info.heading
  }
  byline(info)
  if info.summary != none {
    block(width: 100%, inset: (y: 11pt), below: 18pt, stroke: (y: hairline), emph(info.summary))
  }
  body
})
