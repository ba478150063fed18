# Prepares a header for Doxygen, so that the headers need no markup.

# The comment at the top describes the file, and that of weft.h is the first page.
1,/^#ifndef/ s|^//|///|
1 s|^/// (Weft, an embeddable entity component system\.).*|/// @mainpage\n/// \1 [The headers](files.html) have a topic each, and weft.h includes them all.|
1 {
    /@mainpage/ !s|^///|/// @file\n/// @brief|
}

# A name of Weft's in the prose of a comment becomes an explicit link, so that Doxygen warns if there is no such name.
\|///     | !{
    :link
    s%(///([^`]*`[^`]*`)*[^`]*[ (])((weft|WEFT)_\w*[[:alnum:]])([^[:alnum:]_(]|$)%\1#\3\5%
    t link
}
s/#(weft_detail|WEFT_NO_[A-Z0-9]+)\b/\1/g

# Doxygen would take these for functions.
s/^WEFT_TAG_AS\("[^"]*", (\w+).*/typedef struct \1 {} \1;/
/^WEFT_REFLECT_AS\(/ d

# It cannot place a specialisation in a namespace that it has not seen.
s|^#define WEFT_CPP_[A-Z_]*_HPP$|&\nnamespace std {}|
