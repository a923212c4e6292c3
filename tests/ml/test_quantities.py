import pytest

from lexweave.ml.evidence.quantities import amounts_in, option_for, ranges_of, values_in


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("$2.5 million", [2_500_000]),
        ("2.5 million dollars", [2_500_000]),
        ("$1 Billion or $10 thousand", [1e9, 10_000]),
        ("5 hundred thousand dollars", [500_000]),
        ("$2.5M, $3bn or $50k", [2_500_000, 3e9, 50_000]),
        ("two million five hundred thousand dollars ($2,500,000)", [2_500_000, 2_500_000]),
        ("two point five million dollars", [2_500_000]),
        ("one and a half million dollars", [1_500_000]),
        ("$2 1/2 million", [2_500_000]),
        ("half a million dollars, or a million dollars", [500_000, 1_000_000]),
        ("$500 to $1 million", [500, 1_000_000]),
        ("$1 to $5 million", [1_000_000, 5_000_000]),
        ("one thousand (1,000) dollars", [1000]),
        ("$.50", [0.5]),
        ("2 1/2 days, 2-1/2 days or 2½ days", [2.5, 2.5, 2.5]),
        ("two and one-half (2 1/2) days", [2.5]),
        ("one-half of one percent, or three-fourths of 2 percent", [0.5, 1.5]),
        ("half a day", [0.5]),
        ("a third party has 10 days from 1/2/2020", [10]),
        ("处五万元以上2.5亿元以下罚款", [50_000, 250_000_000]),
        ("一百五十万元或3千万元", [1_500_000, 30_000_000]),
        ("自2020年1月1日起三十日内，按百分之零点五", [30, 0.5]),
        ("年满十八周岁", []),
    ],
)
def test_an_amount_is_read_whole(text, values):
    assert [amount.value for amount in amounts_in(text)] == values


@pytest.mark.parametrize(
    ("options", "text", "chosen"),
    [
        (["$500 or less", "More than $500"], "$2.5 million", 1),
        (["Under $1 million", "$1-5 million", "Over $5 million"], "$2,500,000", 1),
        (["不满一万元", "一万元以上五万元以下", "超过5万元"], "罚款三万元", 1),
        (["Up to $500", "Over $500"], "罚款三万元", None),
    ],
)
def test_a_large_amount_finds_its_option(options, text, chosen):
    (amount,) = amounts_in(text)
    assert option_for(amount, list(map(ranges_of, options))) == chosen


@pytest.mark.parametrize(
    ("text", "unit", "values"),
    [
        ("seventy-two hours or two weeks", "days", [3, 14]),
        ("one year, or a fine of $50", "months", [12]),
        ("six months", "days", [None]),
        ("$1.2 million", "USD", [1_200_000]),
        ("5 per cent", "%", [5]),
        ("two competent witnesses within 3 days", "witnesses", [2]),
        ("section 12 and 3 days", "", []),
    ],
)
def test_a_value_is_put_into_a_unit_only_where_that_is_exact(text, unit, values):
    assert values_in(text, unit) == values
