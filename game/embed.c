/* A build tool: `embed OUTPUT SYMBOL FILE...` writes the C source of a GameScripts that holds the files. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool write_bytes(FILE *output, const char *path, int number) {
    FILE *input = fopen(path, "rb");
    if (!input) return false;
    fprintf(output, "static const unsigned char script_%d[] = {", number);
    for (int byte; (byte = getc(input)) != EOF;) fprintf(output, byte == '\n' ? "%d,\n" : "%d,", byte);
    fputs("0};\n", output);
    bool is_read = !ferror(input);
    fclose(input);
    return is_read;
}

/* The path from the project's root. */
static const char *short_name(const char *path) {
    for (const char *next; (next = strstr(path, "/game/"));) path = next + 1;
    return path;
}

int main(int argc, char **argv) {
    if (argc < 4) {
        fputs("usage: embed OUTPUT SYMBOL FILE...\n", stderr);
        return 2;
    }
    FILE *output = fopen(argv[1], "w");
    if (!output) {
        perror(argv[1]);
        return 1;
    }
    fputs("#include \"game/scripts.h\"\n", output);
    for (int i = 3; i < argc; i++) {
        if (write_bytes(output, argv[i], i)) continue;
        perror(argv[i]);
        fclose(output);
        return 1;
    }
    fputs("static const GameScript scripts[] = {\n", output);
    for (int i = 3; i < argc; i++)
        fprintf(output, "{\"%s\", (const char *)script_%d},\n", short_name(argv[i]), i);
    fprintf(output, "};\nconst GameScripts %s = {scripts, %d};\n", argv[2], argc - 3);
    return fclose(output) != 0;
}
