from sphinx.transforms.post_transforms import SphinxPostTransform

from benchpost.pdf.compat import building_pdf


class OnlyForPdf(SphinxPostTransform):
    builders = ("pdf",)


def test_post_transforms_see_the_pdf_builder_for_a_while(site):
    build = site.build()
    transform = OnlyForPdf(build.doctree())
    with building_pdf(build.app):
        assert transform.is_supported()
        assert build.app.tags.eval_condition("pdf and not html")
    assert not transform.is_supported()
    assert build.app.tags.eval_condition("html and not pdf")
