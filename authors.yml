developers: The Benchpost developers
