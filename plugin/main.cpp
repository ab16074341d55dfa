#include <iostream>

#include "plugin/version.h"

int main() { std::cout << "rendergate " << rendergate::program_version() << '\n'; }
