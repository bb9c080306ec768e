// What the pages are made of, apart from code, tables and maths.
#import "settings.typ": fallback-fonts, replacement

#let muted = rgb("#5b6270")
#let wash = rgb(20, 40, 90, 4.5%)
#let hairline = 0.5pt + rgb("#d3d7de")
#let tones = (
  neutral: muted,
  info: rgb("#1d4ed8"),
  success: rgb("#15733a"),
  warning: rgb("#a04b06"),
  danger: rgb("#b91c1c"),
)
// A web page's column of about 730 pixels becomes the width of the text.
#let px = 0.62pt

#let sans = text.with(font: ("Inter", ..fallback-fonts))
#let sp = [ ]
// A place to break a line that leaves no character in the text. A space would not do: no line
// ends at one that follows a bracket or comes before a full stop.
#let wbr = box()
#let p(body) = parbreak() + body + parbreak()
// A paragraph that stays with what it introduces.
#let lead-in(body) = context block(sticky: true, width: 100%, spacing: par.spacing, p(body))

#let quiet = text.with(fill: muted)
#let small = text.with(size: 0.85em)
#let control(body) = sans(size: 0.85em, weight: 500, body)
#let task = text.with(font: "DejaVu Sans Mono")
#let overhang(body) = box(width: 0pt, align(start, body))
// A gain and a regression in a table. The body starts with room for the sign.
#let signed(sign, tone, body) = text(fill: tone, overhang(sans(size: 0.8em, sign)) + body)
#let better = signed.with("✓", tones.success)
#let worse = signed.with("✗", tones.danger)
#let header-text = strong.with(delta: 200)
// Code and numbers keep their order among Arabic or Hebrew words.
#let left-to-right(body) = box(text(dir: ltr, body))
#let number(body) = left-to-right(text(number-width: "tabular", body))
#let note(mark, body) = footnote(numbering: _ => mark, h(0.25em) + body)

// The contents repeat a heading outside its chapter, so it carries its language with it.
#let section(body, lang: "en", region: none, ..rank) = {
  heading(..rank, bookmarked: true, text(lang: lang, region: region, body))
}
#let part(name) = [#heading(level: 1, depth: 1, name) <part>]

// The packaged font for these scripts has no bold face.
#let without-bold = regex("[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]+")

// Each use of a show rule copies its pattern, at some 30 kB, so it is used only where it may match.
#let thicken(it) = {
  let parts = (it.body,)
  while parts != () {
    let part = parts.pop()
    if part in (sp, wbr) { continue }
    let fields = if type(part) == content { part.fields() } else { (:) }
    let inner = fields.at("body", default: fields.at("child", default: none))
    if "children" in fields { parts += fields.children } else if inner != none { parts.push(inner) }
    else if type(fields.at("text", default: none)) != str or without-bold in fields.text {
      return { show without-bold: run => context text(stroke: 0.022em + text.fill, run); it }
    }
  }
  it
}

#let base(body) = {
  show strong: thicken
  show heading: thicken
  show title: thicken
  // Noto draws a letter's dots apart, so that copied text has the letter twice. It stays for
  // the rarer languages of this script, as Almarai lacks some of their letters.
  show regex("\p{Arabic}+"): word => context {
    let fonts = (text.font,).flatten().map(font => if font == "noto sans arabic" { ("almarai", font) } else { font })
    set text(font: fonts.flatten(), ligatures: false) if text.lang in ("ar", "fa")
    word
  }
  show "✅": set text(fill: tones.success)
  show "❌": set text(fill: tones.danger)
  show figure: set block(breakable: true)
  // A user's rules for cells may need what only a grid gives them, such as their row.
  show <measured>: it => if replacement == none { it.children.first() } else { it }
  show outline: it => { show <note-mark>: none; it }
  body
}

#let in-language(body, lang: "en", region: none) = {
  set text(size: 0.91em) if lang in ("zh", "ja", "ko")
  set par(leading: 0.85em, spacing: 1.3em) if lang in ("zh", "ja", "ko")
  body
}

#let anchor(name) = [#metadata(none)#label(name)]

// A link to the first of the anchors that exists. Typst's own fails on a missing or repeated label.
#let jump(body, ..names) = context {
  let found = names.pos().map(name => query(label(name))).flatten()
  if found == () { body } else { link(found.first().location(), body) }
}

#let ragged(body) = {
  set par(justify: false)
  p(body)
}
#let aligned(side, body) = {
  set align(side)
  ragged(body)
}

// About the height of a page's text. In a cell, `layout` would give the height of the row.
#let text-height() = {
  let height = if page.flipped { page.width } else { page.height }
  if height == auto { calc.inf * 1pt } else { 0.82 * height }
}

// A block that stays on one page, unless it is too tall for that to be worth the gap.
// Measuring takes more time and memory than printing, so one whose `size-hint` (lines before wrapping,
// characters) is clearly small is not measured.
#let keep(body, size-hint: none, em: 1em, ..style) = layout(size => {
  let limit = 0.3 * text-height()
  let is-small = size-hint != none and size.width > 0pt and {
    let ((lines, characters), em) = (size-hint, em.to-absolute())
    (2.2 * lines + 1.4 * characters * (0.6 * em / size.width)) * em < limit
  }
  let is-tall = not is-small and measure(body, width: size.width).height > limit
  block(width: 100%, breakable: is-tall, ..style, body)
})

#let small-title(body, fill: auto) = block(sticky: true, above: 1.3em, below: 0.75em, {
  set par(justify: false)
  set text(fill: fill) if fill != auto
  set strong(delta: 0)
  sans(size: 0.84em, strong(delta: 200, body))
})

// A stroke or inset on the side where lines start. Typst does not expose its right-to-left list.
#let right-to-left = ("ar", "dv", "fa", "he", "ks", "pa", "ps", "sd", "ug", "ur", "yi")
#let at-start(value) = {
  let is-rtl = if text.dir == auto { text.lang in right-to-left } else { text.dir == rtl }
  if is-rtl { (right: value) } else { (left: value) }
}
#let side-rule() = (stroke: at-start(1.5pt + hairline.paint), inset: at-start(10pt) + (y: 3pt))

#let panel(title, body, tone: none, size-hint: none) = block(spacing: 1.2em, context {
  set align(start)
  let colour = tones.at(if tone == none { "neutral" } else { tone })
  let stroke = at-start(2pt + colour)
  let tinted = (fill: colour.lighten(95%), stroke: stroke, inset: (x: 10pt, y: 9pt))
  keep(size-hint: size-hint, ..if tone == none { side-rule() } else { tinted }, {
    if title != none { small-title(fill: colour, title) }
    body
  })
})

#let quotation(body) = {
  show quote: it => block(..side-rule(), width: 100%, {
    set text(fill: muted.darken(30%))
    it.body
  })
  quote(block: true, body)
}

#let indented(body) = context block(inset: at-start(1.4em), above: 0.7em, width: 100%, body)
#let term(body) = block(sticky: true, below: 0.7em, { set par(justify: false); body })
#let verse(body, nested: false) = context block(
  width: 100%,
  inset: at-start(if nested { 1.4em } else { 0pt }),
  spacing: if nested { 0.62em } else { 1.05em },
  { set par(justify: false, spacing: 0.62em); body },
)
#let hanging(mark, body) = grid(columns: (auto, 1fr), column-gutter: 0.6em, mark, body)
#let rule = block(spacing: 1.5em, line(length: 100%, stroke: hairline))

#let listing(function, tight: true, ..items) = context block(width: 100%, spacing: par.spacing, {
  set align(start)
  set par(spacing: par.leading + if tight { 0.1em } else { 0.3em })
  function(tight: false, ..items)
})

#let badge(body, tone: "neutral") = box(
  fill: tones.at(tone).lighten(90%),
  inset: (x: 0.35em),
  outset: (y: 0.25em),
  radius: 0.25em,
  sans(size: 0.76em, weight: 500, fill: tones.at(tone), body),
)
#let key = box.with(stroke: hairline, inset: (x: 0.25em), outset: (y: 0.22em), radius: 0.2em)

// Side by side, each item as (share of the width, whether it is a card, content).
#let side-by-side(..items) = block(spacing: 10pt, keep({
  set par(justify: false)
  grid(
    columns: items.pos().map(((share, ..)) => share * 1fr),
    column-gutter: 10pt,
    ..items.pos().map(((_, is-card, body)) => {
      if is-card { grid.cell(stroke: hairline, inset: 9pt, body) } else { body }
    }),
  )
}))

// `width` and `height` are what the page asks for; the picture shrinks to fit where it must.
#let picture(body, width: auto, height: auto, natural: auto, scale: 1) = box(layout(space => {
  let own = measure(body)
  let aspect = own.width / own.height
  let natural = if natural == auto { own.width * (px / 0.75pt) } else { natural }
  let wanted = if type(width) == ratio {
    if space.width.pt() == calc.inf { natural } else { width * space.width }
  } else if width != auto { width } else if height != auto { height * aspect } else { natural }
  // A tall picture may take more of the page, or it could not be read.
  let tallest = text-height() * calc.clamp(0.56 / calc.sqrt(aspect), 0.34, 0.8)
  let width = calc.min(wanted.to-absolute() * scale, space.width, tallest * aspect)
  set image(width: width, height: width / aspect)
  body
}))

#let pictures(side, body) = block(width: 100%, spacing: 1.3em, {
  set par(leading: 6pt)
  aligned(side, body)
})
#let icon(body) = box(baseline: 0.12em, { set image(height: 0.9em); body })
#let stand-in(kind, body) = {
  let frame = sans.with(size: 0.8em, fill: muted)
  frame("[" + kind + ":") + sp + body + frame("]")
}

#let caption-text(label, body) = {
  if label != none { strong(delta: 200, label) + [ ] + h(0.3em) }
  body
}

#let caption-detail(body) = linebreak() + text(size: 0.9em, fill: muted, body)
#let table-notes(body, sticky: false) = block(width: 100%, above: 0.9em, below: 1.5em, sticky: sticky, {
  set par(justify: false, spacing: 0.8em)
  sans(size: 8pt, fill: muted, body)
})

// Label a chart with its table's number if the table has pushed it onto a later page. The label
// takes no room, or it might itself move the chart.
#let table-chart(label-text, table-anchor, body) = block(width: 100%, breakable: false, {
  context if query(label(table-anchor)).any(it => it.location().page() < here().page()) {
    place(top + start, dy: -1em, sans(size: 8.5pt, weight: 600, label-text))
  }
  body
})

#let legend(body) = table-notes(align(center, body))

#let captioned(kind, caption, above: false, body) = {
  let side = if above { top } else { bottom }
  let inset = (x: if kind == raw { 0pt } else { 1.5em })
  show figure.caption: it => {
    let is-long = measure(it.body).width > 15 * text-height()  // Over some twenty lines.
    block(sticky: above, breakable: is-long, inset: inset, {
      set par(justify: false)
      align(start, it.body)
    })
  }
  show figure.caption: set block(width: 100%) if kind == raw
  figure(
    kind: kind,
    numbering: none,
    outlined: false,
    gap: 0.8em,
    caption: if caption != none { figure.caption(position: side, caption) },
    block(width: 100%, sticky: caption != none and not above, body),
  )
}

// The mark of a footnote that is printed elsewhere. The contents leave it out of a heading.
#let note-mark(mark) = [#super(mark)<note-mark>]

// A line of the index: a term, and the pages that hold its anchors.
#let index-term(term, nested: false, ..names) = context {
  let places = names.pos().map(name => query(label(name))).flatten().map(it => it.location())
  let places = places.sorted(key: at => at.page()).dedup(key: at => at.page())
  let numbers = places.map(at => link(at, str(counter(page).at(at).first())))
  block(inset: at-start(if nested { 1em } else { 0pt }), spacing: 0.55em, {
    par(hanging-indent: 2em, (term, ..numbers).join(", "))
  })
}

#let term-index(name, ..groups) = {
  pagebreak(weak: true)
  v(24pt)
  heading(level: 1, depth: 1, name)
  set par(justify: false, leading: 0.45em)
  set text(size: 0.86em)
  columns(2, for (letter, lines) in groups.pos() { small-title(letter) + lines })
}
