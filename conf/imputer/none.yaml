description: Leave blanks as they are, for the models that take them.
