from datetime import date

import pytest

from lexweave.errors import InvalidInput
from lexweave.formats.typed import read_date, read_number


@pytest.mark.parametrize(
    ("typed", "unit", "number"),
    [
        ("16", "", "16"),
        (" 16 Years ", "years", "16"),
        ("1 year", "years", "1"),
        ("16 years old", "years", "16"),
        ("1,000", "", "1000"),
        ("1 000 000.50", "", "1000000.5"),
        ("$2.5 million", "dollars", "2500000"),
        (".08%", "percent", "0.08"),
        ("0.080", "", "0.08"),
        ("1.125", "", "1.125"),
        ("\N{MINUS SIGN}3", "", "-3"),
        ("-0.0", "", "0"),
        ("１６岁", "岁", "16"),
        ("1.5万元", "元", "15000"),
    ],
)
def test_a_number_is_read_as_people_type_it(typed, unit, number):
    assert read_number(typed, unit) == read_number(number) == number


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1,5", "comma"),
        ("0,125", "comma"),
        ("1,00,000", "comma"),
        ("1,0000", "more than one number"),
        ("2.500", "could be 2.5 or 2500"),
        ("1.000.000", "more than one number"),
        ("16 months", "more than one number of years"),
        ("16-18", "more than one number"),
        ("16 or 18", "more than one number"),
        ("under 16", "more than one number"),
        ("16+", "more than one number"),
        ("16s", "more than one number"),
        ("1 1/2", "more than one number"),
        ("10²", "more than one number"),
        ("1e3", "more than one number"),
        ("sixteen", "digits"),
        ("NaN", "digits"),
        ("1234567890123456", "at most 15"),
        ("9" * 5000, "at most 100"),
    ],
)
def test_a_number_that_could_be_misread_is_refused_with_the_cause(typed, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_number(typed, "years")


@pytest.mark.parametrize(
    "typed", ["2021-07-13", "7/13/2021", "13.7.2021", "July 13, 2021", "13th Jul. 2021", "2021年7月13日"]
)
def test_a_date_is_read_as_people_type_it(typed):
    assert read_date(typed) == date(2021, 7, 13)


@pytest.mark.parametrize(
    ("typed", "cause"), [("7/1/2021", "2021-01-07 or 2021-07-01"), ("2021-02-30", "not a day"), ("2021", "not a day")]
)
def test_a_date_that_could_be_misread_is_refused(typed, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_date(typed)
