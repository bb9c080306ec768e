#let paper(info, body) = {
  set page(paper: info.paper, header: [#info.project, #info.title])
  info.heading
  info.summary
  body
}
