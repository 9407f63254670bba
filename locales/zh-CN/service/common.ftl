list_separator = 、
did_you_mean = 是不是想输入 `{$name}`？
