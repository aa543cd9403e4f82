"""What is read from a form is what the HTML standard says that a browser sends."""

import pytest

from tests.support.forms import forms_in


def read(controls):
    (form,) = forms_in("/here/?a=1", f'<form method="post" id="f">{controls}</form>')
    return form


@pytest.mark.parametrize(
    ("controls", "sent"),
    [
        ('<input name="a">', [""]),
        ('<input name="a" value="1" hidden>', ["1"]),
        ('<input name="a" value="1" disabled>', None),
        ('<fieldset disabled><input name="a" value="1"></fieldset>', None),
        ('<template><input name="a" value="1"></template>', None),
        ('<input name="a" type="checkbox">', []),
        ('<input name="a" type="checkbox" checked>', ["on"]),
        ('<textarea name="a">\n\none &amp;\ntwo</textarea>', ["\r\none &\r\ntwo"]),
        ('<select name="a"><option disabled>1</option><option>2</option></select>', ["2"]),
        ('<select name="a"><option>1</option><option selected>2</option></select>', ["2"]),
        ('<select name="a" multiple><option>1</option></select>', []),
    ],
)
def test_a_control_sends_its_value(controls, sent):
    assert read(controls).data().get("a") == sent


def test_a_button_sends_its_own_value_to_its_own_address():
    outside = '<button form="f" name="do" value="2" formaction="/there/#top">Two</button>'
    inside = '<button name="do" value="1">One</button><button type="button">No</button>'
    (form,) = forms_in("/here/?a=1", f'<form id="f">{inside}</form>{outside}')
    assert [(each.url, form.data(each)) for each in form.buttons] == [
        ("/here/?a=1", {"do": ["1"]}),
        ("/there/", {"do": ["2"]}),
    ]


def test_controls_of_one_name_clash_unless_they_are_one_group():
    radios = '<input type="radio" name="a" value="1"><input type="radio" name="a" value="2">'
    assert read(radios).clashes == ()
    assert read(f'{radios}<input name="a">').clashes == ("a",)
    assert read(f'{radios}<button name="a">Go</button>').clashes == ("a",)
