"""Renders a part of a template once for each language, since labels are most of its cost."""

from django import template
from django.template.base import FilterExpression, Parser, Token
from django.utils.translation import get_language

register = template.Library()


class ConstantNode(template.Node):
    def __init__(self, nodelist: template.NodeList, flags: list[FilterExpression]) -> None:
        self.nodelist, self.flags = nodelist, flags
        self.rendered: dict[tuple[object, ...], str] = {}

    def render(self, context: template.Context) -> str:
        key = get_language(), *(bool(flag.resolve(context)) for flag in self.flags)
        if key not in self.rendered:
            self.rendered[key] = self.nodelist.render(context)
        return self.rendered[key]


@register.tag
def constant(parser: Parser, token: Token) -> ConstantNode:
    """Every reader gets the same content, so it may test only the flags that the tag lists."""
    flags = [parser.compile_filter(flag) for flag in token.split_contents()[1:]]
    nodelist = parser.parse(("endconstant",))
    parser.delete_first_token()
    return ConstantNode(nodelist, flags)
