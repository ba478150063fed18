# Prepares a header for Doxygen, so that the headers need no markup.

# The comment at the top describes the file.
1,/^#ifndef/ s|^//|///|
1 s|^///|/// @file\n/// @brief|

# Doxygen cannot place a specialisation in a namespace that it has not seen.
s|^#define WEFT_CPP_[A-Z_]*_HPP$|&\nnamespace std {}|
