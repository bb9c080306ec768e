"""Say what each column is, from its format, its unit and the options. A name never decides."""
