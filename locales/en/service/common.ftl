### Words that every part of the service uses.

list_separator = {", "}
did_you_mean = Did you mean `{$name}`?
