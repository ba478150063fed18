#include "support/fixture.h"

#include "base/json.h"
#include "base/nearest.h"
#include "base/output.h"

#include <stdlib.h>

static wf_error error;

static void echo(wf_json *json, wf_output *output) {
    const wf_json_kind kind = json_peek(json);
    const char *start = json->at;
    wf_span text;
    if (kind == JSON_OBJECT || kind == JSON_ARRAY) {
        OUTPUT_LITERAL(output, "(");
        for (wf_json_list list = json_enter(json);
             (kind == JSON_ARRAY ? weft_json_item : weft_json_member)(json, &list);) {
            weft_output_escaped(output, list.key.text, list.key.size);
            OUTPUT_LITERAL(output, "=");
            echo(json, output);
        }
        OUTPUT_LITERAL(output, ")");
    } else if (kind == JSON_STRING && weft_json_text(json, &text)) {
        weft_output_quoted(output, text.text, text.size);
    } else if (weft_json_skip(json)) {
        weft_output_bytes(output, start, (size_t)(json->at - start));
    }
}

// The tokens, or the error. Skipping must come to the same verdict as reading.
static const char *read_bytes(const char *text, size_t size) {
    static wf_output output;
    output.used = 0;
    wf_heap heap;
    weft_heap_init(&heap, NULL);
    // An exact copy lets the sanitizer see a read past the end.
    char *copy = memcpy(malloc(size ? size : 1), text, size);
    wf_json json;
    weft_json_open(&json, &heap, (wf_span){copy, size}, "a.json", 0, &error);
    const bool skipped = weft_json_skip(&json) && weft_json_finish(&json);
    weft_json_close(&json);
    weft_json_open(&json, &heap, (wf_span){copy, size}, "a.json", 0, &error);
    echo(&json, &output);
    ASSERT_EQUAL(weft_json_finish(&json), skipped);
    weft_json_close(&json);
    free(copy);
    ASSERT_EQUAL(heap.bytes, 0);
    output.buffer[output.used] = '\0';
    return skipped ? output.buffer : error.message;
}

#define ASSERT_READS(text, expected) cr_assert_str_eq(read_bytes(text, sizeof text - 1), expected)

Test(json, text_as_people_type_it_reads_like_clean_text) {
    const char *expected = "(a=(=1=true)b=\"é\")";
    ASSERT_READS("{\"a\":[1,true],\"b\":\"\\u00e9\"}", expected);
    ASSERT_READS("\xef\xbb\xbf// top\r\n{a: [1, /* * */ true,],\xc2\xa0'b'\t: 'é',\r}\r\n// end", expected);
}

Test(json, wide_encodings_are_read_with_or_without_a_mark) {
    ASSERT_READS("\xff\xfe\"\0\xe9\0\x3d\xd8\x00\xde\"\0", "\"é😀\"");
    ASSERT_READS("\xfe\xff\0\"\0\xe9\0\"", "\"é\"");
    ASSERT_READS("[\0]\0", "()");
    ASSERT_READS("\0[\0]", "()");
    ASSERT_READS("\xff\xfe\0\0[\0\0\0]\0\0\0", "()");
    ASSERT_READS("\0\0\0[\0\0\0]", "()");
    ASSERT_READS("\xff\xfe[\0\x3d\xd8]\0",
                 "a.json:1:2: the text starts like UTF-16 but is damaged here (save it as UTF-8)");
}

Test(json, escapes_carry_any_bytes) {
    ASSERT_READS("\"\\ud83d\\ude00\\/\\n\\u0000\\udcff\\udcc3\\\\\\\"\"", "\"😀/\\n\\u0000\\udcff\\udcc3\\\\\\\"\"");
    ASSERT_TRUE(weft_utf8_valid("aé語😀", 10));
    static const char *const bad[] = {"\x80",         "\xc0\x80",         "\xe0\x9f\xbf",
                                      "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe8\xaa"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ASSERT_TRUE(!weft_utf8_valid(bad[i], strlen(bad[i])));
    }
}

Test(json, errors_give_the_line_the_column_and_the_cause) {
    ASSERT_READS("", "a.json:1:1: expected a value, found no text at all");
    ASSERT_READS("{\r\n\"é\": 1\r\"b\": 2}", "a.json:3:1: expected ',' or '}', found the text \"b\"");
    ASSERT_READS("{\"é\" 1}", "a.json:1:6: expected ':', found the number 1");
    ASSERT_READS("{a: 1,5}", "a.json:1:7: expected a name (write decimals with a point: 1.5), found the number 5");
    ASSERT_READS("[1,,2]", "a.json:1:4: expected a value or ']', found ','");
    ASSERT_READS("[1.5f]", "a.json:1:2: 1.5f is not a number (write one like -1.5 or 2e6)");
    ASSERT_READS("[“a”]", "a.json:1:2: expected a value or ']', found '“' (use straight quotes)");
    ASSERT_READS("\"caf\xe9\"", "a.json:1:5: the byte 0xe9 is not UTF-8 (save the file as UTF-8)");
    ASSERT_READS("\"C:\\games\"", "a.json:1:4: this is not an escape that JSON has (write a backslash as \\\\)");
    ASSERT_READS("\"\\ud83d\"", "a.json:1:2: \\ud83d is half of a character (add the other half)");
    ASSERT_READS("[] /* x", "a.json:1:4: this comment is never closed (add */)");
    ASSERT_READS("[] []", "a.json:1:4: expected the end of the text, found a list");
}

Test(json, every_truncation_is_an_error) {
    static const char text[] = "{\"a\": [1.5e3, null, {\"b\": \"\\ud83d\\ude00é\"}], /* c */ d: -Infinity}";
    for (size_t size = 0; size < sizeof text; size++) {
        ASSERT_EQUAL(strncmp(read_bytes(text, size), "a.json:", 7) == 0, size < sizeof text - 1);
    }
}

Test(json, nesting_has_a_limit) {
    static char text[100000];
    memset(text, '[', sizeof text);
    cr_assert_str_eq(read_bytes(text, sizeof text),
                     "a.json:1:129: brackets are nested more than 128 deep (raise max_depth)");
}

Test(json, places_are_found_in_any_order) {
    static const char text[] = "aé\r\nbcd\n\nef";
    static const size_t places[][3] = {{11, 4, 2}, {10, 4, 1}, {7, 2, 3}, {3, 1, 3}, {1, 1, 2}, {9, 3, 1}};
    wf_json json;
    weft_json_open(&json, NULL, span_of(text), "", 0, &error);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const wf_json_place place = weft_json_locate(&json, text + places[i][0]);
        ASSERT_EQUAL(place.line, places[i][1]);
        ASSERT_EQUAL(place.column, places[i][2]);
    }
}

Test(nearest, suggests_only_what_is_near) {
    static const char *const names[] = {"x", "max", "current", "Position", "Velocity"};
    static const char *const cases[][2] = {{"mxa", "max"},      {"curent", "current"}, {"POSITON", "Position"},
                                           {"vel", "Velocity"}, {"y", "none"},         {"colour", "none"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        wf_nearest nearest = {.wanted = span_of(cases[i][0])};
        for (size_t j = 0; j < COUNT_OF(names); j++) {
            weft_nearest_offer(&nearest, names[j]);
        }
        cr_assert_str_eq(nearest.name ? nearest.name : "none", cases[i][1]);
    }
}

Test(json, a_plain_string_is_read_where_it_lies) {
    static const char source[] = "'plain' ";
    wf_heap heap;
    weft_heap_init(&heap, NULL);
    wf_json json;
    wf_span text = {0};
    weft_json_open(&json, &heap, (wf_span){source, sizeof source - 1}, "a.json", 0, &error);
    ASSERT_TRUE(json_peek(&json) == JSON_STRING && weft_json_text(&json, &text));
    ASSERT_TRUE(text.text == source + 1 && text.size == 5 && heap.bytes == 0);
    weft_json_close(&json);
}
