/* What was done to a picture, for when a customer asks. The Japanese is model-written. */
#include "watcher/words/words.h"

#include <inttypes.h>

/* {} stands for the note's value. */
static const Phrase SENTENCES[NOTE_COUNT] = {
    [NOTE_CMYK] = {"Converted from CMYK with its own profile.",
                   "CMYKから、埋め込みプロファイルを使ってRGBに変換しました。"},
    [NOTE_CMYK_UNTAGGED] =
        {"Converted from CMYK with a standard press profile; colours may differ a little.",
         "CMYKから、標準の印刷用プロファイルで変換しました。色味が少し変わる場合があります。"},
    [NOTE_HDR_TONE_MAPPED] =
        {"HDR was tone-mapped; highlights are softer than on an HDR screen.",
         "HDR画像を通常の明るさに変換しました。明るい部分は画面より控えめになります。"},
    [NOTE_GAIN_MAP_DROPPED] =
        {"The HDR gain map was left out; highlights are softer than on the phone.",
         "HDRの強調は反映されません。明るい部分はスマートフォンの画面より控えめになります。"},
    [NOTE_PROFILE_IGNORED] =
        {"Its colour profile was damaged or did not fit, and was ignored.",
         "カラープロファイルが壊れているか画像に合わないため、使わずに変換しました。"},
    [NOTE_TRANSPARENCY_ON_WHITE] = {"Transparent parts became white.",
                                    "透明な部分は白にしました。"},
    [NOTE_FIRST_FRAME] = {"The file holds several frames; one was used.",
                          "複数のコマが入っているため、1コマだけを使いました。"},
    [NOTE_FROM_WEB_PAGE] =
        {"Taken from inside a web page; check that it is the right picture.",
         "ウェブページの中から取り出した画像です。ご希望の写真かご確認ください。"},
    [NOTE_RAW_PREVIEW] = {"The camera's own JPEG inside the RAW file was used.",
                          "RAWデータに入っている、カメラが作ったJPEGを使いました。"},
    [NOTE_RAW_DEVELOPED] =
        {"Developed from RAW; colours may differ from the camera's screen.",
         "RAWデータから現像しました。カメラの画面とは色味が異なる場合があります。"},
    [NOTE_PIXELS_SQUARED] =
        {"Its pixels were not square, as in a fax, and were stretched to the true shape.",
         "縦横の解像度が異なるため（FAXなど）、正しい比率に直しました。"},
    [NOTE_FONT_REPLACED] =
        {"A font was not embedded, and was replaced; check the lettering.",
         "埋め込まれていないフォントを別の書体に置き換えました。文字をご確認ください。"},
    [NOTE_LINKED_PICTURE_MISSING] =
        {"A picture in it was linked and not embedded, so its place is blank.",
         "リンクされた画像が埋め込まれていないため、その部分は空白になっています。"},
    [NOTE_SCALED_TO_JPEG_LIMIT] = {"Scaled down to JPEG's limit of 65,500 pixels a side.",
                                   "JPEGの上限（1辺65,500ピクセル）に収まるよう縮小しました。"},
    [NOTE_SHRUNK_FOR_MAX_BYTES] = {"Made smaller to fit the limit on file size.",
                                   "ファイル容量の上限に収まるよう縮小しました。"},
    [NOTE_PRINT_LOW_DPI] =
        {"Only {} dpi at this print size; it may look blurred.",
         "このプリントサイズでは解像度が{} dpiしかなく、粗く見えるおそれがあります。"},
    [NOTE_PRINT_CROPPED] = {"{}% of the picture was cropped to fill the paper.",
                            "用紙に合わせたため、画像の{}%がトリミングされています。"},
};

GStrv words_notes(Language language, const Notes *notes)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (Note note = 0; note < NOTE_COUNT; note++) {
        if (notes_have(notes, note)) {
            g_autoptr(GString) sentence = g_string_new(SENTENCES[note][language]);
            g_autofree char *value = g_strdup_printf("%" PRIu32, notes->value[note]);
            g_string_replace(sentence, "{}", value, 1);
            g_strv_builder_add(builder, sentence->str);
        }
    }
    return g_strv_builder_end(builder);
}
