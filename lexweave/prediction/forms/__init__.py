"""The forms of data sets, training, comparisons and asking."""
