/* Makes two variants of examples/raymarch.spv, as an engine would while it runs.
 *
 *     cc variants.c $(pkg-config --cflags --libs planish) -o variants
 *     ./variants raymarch.spv low.spv high.spv
 */
#include <planish.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t *read_words(const char *path, size_t *count) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint32_t *words = size > 0 ? malloc((size_t)size) : NULL;
    rewind(file);
    *count = words ? fread(words, sizeof *words, (size_t)size / sizeof *words, file) : 0;
    fclose(file);
    return words;
}

static int write_words(const char *path, const uint32_t *words, size_t count) {
    FILE *file = fopen(path, "wb");
    if (!file) return 0;
    size_t written = fwrite(words, sizeof *words, count, file);
    return fclose(file) == 0 && written == count;
}

static int make_variant(const planish_prepared *shader, int steps, int shadows, const char *path) {
    const planish_spec specs[] = {
        {.id = 0, .kind = PLANISH_KIND_INT, .value.i64 = steps},
        {.name = "SHADOWS", .kind = PLANISH_KIND_BOOL, .value.boolean = shadows != 0},
    };
    planish_output variant;
    int ok = planish_specialize(shader, specs, 2, &variant) == PLANISH_STATUS_OK;
    if (!ok) {
        fprintf(stderr, "%s: %s\n", path, variant.message);
    } else if (!(ok = write_words(path, variant.words, variant.word_count))) {
        perror(path);
    }
    planish_output_free(&variant);
    return ok;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s raymarch.spv low.spv high.spv\n", argv[0]);
        return 2;
    }
    size_t count;
    uint32_t *words = read_words(argv[1], &count);
    if (!words) {
        fprintf(stderr, "%s: cannot be read\n", argv[1]);
        return 1;
    }

    planish_prepared *shader;
    planish_output output;
    int ok = planish_prepare(words, count, PLANISH_FLAG_STRIP_DEBUG, &shader, &output) == PLANISH_STATUS_OK;
    if (!ok) fprintf(stderr, "%s: %s\n", argv[1], output.message);
    planish_output_free(&output);
    free(words);

    ok = ok && make_variant(shader, 32, 0, argv[2]) && make_variant(shader, 128, 1, argv[3]);
    planish_prepared_free(shader);
    return ok ? 0 : 1;
}
