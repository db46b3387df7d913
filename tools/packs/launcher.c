/* conda-forge's python3 holds a second copy of libpython. This one loads the library. */
int Py_BytesMain(int count, char **arguments);

int main(int count, char **arguments) { return Py_BytesMain(count, arguments); }
