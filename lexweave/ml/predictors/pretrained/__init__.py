"""The predictors that fine-tune a pretrained encoder."""
