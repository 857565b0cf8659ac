#include "client/overlay/font.h"

#include "client/chars.h"
#include "client/report.h"
#include "storage/base/utf8.h"

#include <fontconfig/fontconfig.h>

static TTF_Font *open_monospace(int size) {
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *wanted = config ? FcNameParse((const FcChar8 *)"monospace") : NULL, *found = NULL;
    FcChar8 *path;
    if (wanted && FcConfigSubstitute(config, wanted, FcMatchPattern)) {
        FcDefaultSubstitute(wanted);
        found = FcFontMatch(config, wanted, &(FcResult){0});
    }
    TTF_Font *face = found && FcPatternGetString(found, FC_FILE, 0, &path) == FcResultMatch
                         ? TTF_OpenFont((const char *)path, size)
                         : NULL;
    if (found) FcPatternDestroy(found);
    if (wanted) FcPatternDestroy(wanted);
    if (config) FcConfigDestroy(config);
    return face;
}

static void forget_glyphs(Font *font) {
    for (int i = 0; i < GLYPH_SLOTS; i++)
        if (font->glyphs[i].texture) SDL_DestroyTexture(font->glyphs[i].texture);
    SDL_zeroa(font->glyphs);
}

bool font_fit(Font *font, SDL_Renderer *renderer, int size) {
    if (!font->renderer) {
        font->renderer = renderer;
        font->face = TTF_Init() ? NULL : open_monospace(size);
        if (!font->face) report_warning("the console has no font; install one, such as DejaVu Sans Mono");
    }
    if (!font->face || font->size == size) return font->face;
    forget_glyphs(font);
    TTF_SetFontSize(font->face, font->size = size);
    TTF_GlyphMetrics32(font->face, 'M', NULL, NULL, NULL, NULL, &font->cell_width);
    font->cell_width = SDL_max(1, font->cell_width);
    font->cell_height = SDL_max(1, TTF_FontLineSkip(font->face));
    return true;
}

void font_close(Font *font) {
    forget_glyphs(font);
    if (font->face) TTF_CloseFont(font->face);
    if (font->renderer) TTF_Quit();
}

static SDL_Texture *find_glyph(Font *font, uint32_t character) {
    __typeof__(*font->glyphs) *glyph = &font->glyphs[character % GLYPH_SLOTS];
    if (glyph->character == character) return glyph->texture;
    if (glyph->texture) SDL_DestroyTexture(glyph->texture);
    SDL_Surface *surface = TTF_RenderGlyph32_Blended(font->face, character, (SDL_Color){255, 255, 255, 255});
    glyph->character = character;
    glyph->texture = surface ? SDL_CreateTextureFromSurface(font->renderer, surface) : NULL;
    SDL_FreeSurface(surface);
    return glyph->texture;
}

int font_draw_character(Font *font, uint32_t character, int x, int y, SDL_Color colour) {
    if (character <= ' ') return 1;
    SDL_Texture *glyph = x > -font->cell_width ? find_glyph(font, character) : NULL;
    SDL_Rect place = {x, y};
    if (glyph && !SDL_QueryTexture(glyph, NULL, NULL, &place.w, &place.h)) {
        SDL_SetTextureColorMod(glyph, colour.r, colour.g, colour.b);
        SDL_RenderCopy(font->renderer, glyph, NULL, &place);
    }
    return character_width(character);
}

void font_draw_line(Font *font, const char *text, int x, int y, int right, SDL_Color colour) {
    while (*text && *text != '\n' && x < right)
        x += font->cell_width * font_draw_character(font, utf8_next(&text), x, y, colour);
}
