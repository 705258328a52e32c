/* Every function and every status that input can cause, on the module in shader.h. It prints the words
 * of two results, for the test to compare with the Rust library's. */
#include <planish.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shader.h"

#define COUNT(array) (sizeof array / sizeof *array)
#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: not true: %s\n", __LINE__, #condition), exit(1)))
#define FAILS(call, status, text) \
    (CHECK((call) == PLANISH_STATUS_##status), CHECK(!out.words && !out.word_count && strstr(out.message, text)), \
     planish_output_free(&out))
#define SPECIALIZE(...) planish_specialize(prepared, &(planish_spec){__VA_ARGS__}, 1, &out)

static planish_prepared *prepared;
static planish_output out, expected;

static void print(const planish_output *output) {
    for (size_t i = 0; i < output->word_count; i++) printf("%u ", (unsigned)output->words[i]);
    printf("\n");
}

static int holds(const planish_output *output, const uint32_t *words, size_t count) {
    return output->word_count == count && !memcmp(output->words, words, count * sizeof *words);
}

/* The values of `expected` again, as text and as bytes. */
static void *specialize_otherwise(void *unused) {
    const struct { char skew; char bytes[4]; } gain = {0, {0, 0, 0, 0}};
    const int16_t bias = -3;
    const planish_spec specs[] = {
        {.name = "ON", .kind = PLANISH_KIND_TEXT, .value.text = "false"},
        {.id = 1, .kind = PLANISH_KIND_BYTES, .value.bytes = {&bias, sizeof bias}},
        {.id = 2, .kind = PLANISH_KIND_BYTES, .value.bytes = {gain.bytes, 4}},
        {.id = 3, .kind = PLANISH_KIND_TEXT, .value.text = "0x10"},
    };
    for (int i = 0; i < 20; i++) {
        planish_output variant;
        CHECK(planish_specialize(prepared, specs, COUNT(specs), &variant) == PLANISH_STATUS_OK);
        CHECK(holds(&variant, expected.words, expected.word_count));
        planish_output_free(&variant);
    }
    return unused;
}

static void optimize(void) {
    CHECK(planish_optimize(shader, COUNT(shader), PLANISH_FLAG_SIZE | PLANISH_FLAG_STRIP_DEBUG |
        PLANISH_FLAG_PRESERVE_BINDINGS | PLANISH_FLAG_PRESERVE_INTERFACE | PLANISH_FLAG_PRESERVE_SPEC_CONSTANTS,
        &out) == PLANISH_STATUS_OK);
    CHECK(!out.message);
    print(&out);
    planish_output_free(&out);
    planish_output_free(&out);

    FAILS(planish_optimize(shader, 9, 0, &out), MALFORMED, "word ");
    FAILS(planish_optimize(NULL, 0, 0, &out), MALFORMED, "word 0");
    FAILS(planish_optimize(NULL, 9, 0, &out), INVALID_ARGUMENT, "words is NULL");
    FAILS(planish_optimize((const void *)((const char *)shader + 1), 9, 0, &out), INVALID_ARGUMENT, "not aligned");
    FAILS(planish_optimize(shader, (size_t)-1, 0, &out), INVALID_ARGUMENT, "so many");
    FAILS(planish_optimize(shader, COUNT(shader), 0x101, &out), INVALID_ARGUMENT, "0x100");
    CHECK(planish_optimize(shader, COUNT(shader), 0, NULL) == PLANISH_STATUS_INVALID_ARGUMENT);
}

static void from_the_future(void) {
    uint32_t newer[COUNT(shader)];
    memcpy(newer, shader, sizeof shader);
    newer[1] = 0x00017F00;
    CHECK(planish_optimize(newer, COUNT(newer), 0, &out) == PLANISH_STATUS_OK);
    CHECK(holds(&out, newer, COUNT(newer)) && strstr(out.message, "unchanged"));
    planish_output_free(&out);

    planish_prepared *none = prepared;
    FAILS(planish_prepare(newer, COUNT(newer), 0, &none, &out), UNSUPPORTED, "word 1");
    CHECK(!none);
}

static void list_constants(void) {
    size_t count;
    const planish_constant *list = planish_constants(prepared, &count);
    CHECK(count == 5 && list[0].kind == PLANISH_KIND_BOOL && list[2].kind == PLANISH_KIND_FLOAT);
    CHECK(!strcmp(list[1].name, "BIAS") && list[1].id == 1 && list[1].kind == PLANISH_KIND_INT);
    CHECK(list[1].size == 2 && list[1].default_bits == 0xFFFF && list[3].kind == PLANISH_KIND_UINT);
    CHECK(!planish_constants(NULL, &count) && count == 0);
}

static void specialize(void) {
    const planish_spec specs[] = {
        {.id = 0, .kind = PLANISH_KIND_BOOL, .value.boolean = 0},
        {.name = "BIAS", .kind = PLANISH_KIND_INT, .value.i64 = -3},
        {.id = 2, .kind = PLANISH_KIND_FLOAT, .value.f64 = 0.0},
        {.id = 3, .kind = PLANISH_KIND_UINT, .value.u64 = 16},
    };
    CHECK(planish_specialize(prepared, specs, COUNT(specs), &expected) == PLANISH_STATUS_OK);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT(threads); i++) CHECK(!pthread_create(&threads[i], NULL, specialize_otherwise, NULL));
    for (size_t i = 0; i < COUNT(threads); i++) CHECK(!pthread_join(threads[i], NULL));

    CHECK(planish_specialize(prepared, NULL, 0, &out) == PLANISH_STATUS_OK && out.word_count > expected.word_count);
    planish_output_free(&out);
    FAILS(SPECIALIZE(.id = 99, .kind = PLANISH_KIND_BOOL), UNKNOWN_CONSTANT, "constant 99");
    FAILS(SPECIALIZE(.name = "ON", .kind = PLANISH_KIND_FLOAT), WRONG_VALUE, "`ON` has the type bool");
    FAILS(SPECIALIZE(.id = 1, .kind = PLANISH_KIND_BYTES, .value.bytes = {shader, 4}), WRONG_VALUE, "size is 2");
    FAILS(SPECIALIZE(.id = 3, .kind = PLANISH_KIND_UINT), INVALID_RESULT, "length is zero");
    FAILS(SPECIALIZE(.id = 0), INVALID_ARGUMENT, "specs[0]: its kind is unknown");
    FAILS(SPECIALIZE(.name = "\xFF", .kind = PLANISH_KIND_BOOL), INVALID_ARGUMENT, "UTF-8");
    FAILS(SPECIALIZE(.kind = PLANISH_KIND_TEXT, .value.text = NULL), INVALID_ARGUMENT, "text is NULL");
    FAILS(SPECIALIZE(.kind = PLANISH_KIND_BYTES, .value.bytes = {NULL, 4}), INVALID_ARGUMENT, "data is NULL");
    FAILS(SPECIALIZE(.kind = PLANISH_KIND_BYTES, .value.bytes = {shader, 3}), INVALID_ARGUMENT, "1, 2, 4 or 8");
    FAILS(planish_specialize(NULL, NULL, 0, &out), INVALID_ARGUMENT, "prepared is NULL");
}

int main(void) {
    printf("%s\n", planish_version());
    optimize();
    FAILS(planish_prepare(shader, COUNT(shader), 0, NULL, &out), INVALID_ARGUMENT, "prepared is NULL");
    CHECK(planish_prepare(shader, COUNT(shader), 0, &prepared, &out) == PLANISH_STATUS_OK && !out.words && !out.message);
    from_the_future();
    list_constants();
    specialize();
    planish_prepared_free(prepared);
    print(&expected);
    planish_output_free(&expected);
    planish_prepared_free(NULL);
    planish_output_free(NULL);
    return 0;
}
