// What formulas need beyond Typst's own `math` module.
#import "elements.typ": text-height

// A symbol takes its slant and spacing from what it is; a string is upright text.
#let s(character) = [#symbol(character)]
#let tab = $&$.body
// A formula in a line takes the height of the line, unless these let it have its own.
#let boxed(body) = box(stroke: 0.5pt, inset: 0.3em, {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  set par(leading: 0pt)
  math.equation(math.display(body))
})

#let parts(formula) = formula.at("children", default: (formula,))

#let smallest-scale = 0.75
#let joints = "=+−<>≤≥≈≡∼∝⇒⟹⟺×·⋅".clusters()

// The formula in lines no wider than `room`, as far as its outermost operators allow.
#let wrapped(formula, room) = {
  let terms = ([],)
  for part in parts(formula) {
    if part.at("text", default: none) in joints { terms.push([]) }
    terms.last() += part
  }
  let lines = (terms.first(),)
  for term in terms.slice(1) {
    let longer = lines.last() + term
    if measure(math.equation(block: true, longer)).width > room {
      lines.push(math.class("normal", box()) + term)  // With nothing before it, a sign would lose its space.
    } else { lines.last() = longer }
  }
  lines.join(linebreak())
}

// A display. `formula` takes the gap before its rows' own numbers. If it is too large it shrinks,
// and wraps rather than become hard to read.
#let display(formula, number: none, alt: none, has-row-numbers: false) = layout(space => {
  let equation(gap) = math.equation(block: true, alt: alt, formula(gap))
  let (width, height) = measure(equation(0pt))
  let room = space.width - if number == none { 0pt } else { measure(number).width + 10pt }
  let body = if width > room or height > text-height() {
    let shown = if room < smallest-scale * width {
      math.equation(block: true, alt: alt, wrapped(formula(0pt), room))
    } else { equation(0pt) }
    let (width, height) = measure(shown)
    set text(size: 1em * calc.min(1, room / width, 0.95 * text-height() / height))
    shown
  } else if has-row-numbers and room.pt() < calc.inf {
    align(end, box(equation((room - width) / 2)))
  } else { equation(0pt) }
  if number == none { return body }
  let balance = calc.max(0pt, calc.min(space.width - room, room - width))
  grid(columns: (balance, 1fr, space.width - room), [], body, align(end + horizon, number))
})

#let widest-inline-part = 25em
#let inline(formula, alt: none) = math.equation(alt: alt, formula(1em))

// A fraction or a text cannot break, so a wide one takes a line of its own, where it can shrink.
#let long-inline(formula, alt: none) = context {
  let solid = parts(formula(1em)).filter(part => part.func() != math.lr)
  if solid.any(part => measure(math.equation(part)).width > widest-inline-part.to-absolute()) {
    box(width: 96%, inset: (y: 0.4em), display(formula, alt: alt))  // Punctuation may follow.
  } else { inline(formula, alt: alt) }
}
