/* What is wrong with a refused file, and what to do about it. The Japanese is model-written. */
#include "watcher/words/words.h"

typedef struct {
    Phrase problem, advice;
} Explanation;

static const Explanation EXPLANATIONS[CAUSE_COUNT] = {
    [CAUSE_EMPTY] = {{"The file is empty: it has a name, but no picture.",
                      "ファイルの中身が空です（0バイト）。"},
                     {"Copy it again. If it is still empty, ask the customer to open the picture "
                      "on their device, so that it downloads from the cloud, and send it again.",
                      "もう一度コピーしてください。それでも空の場合は、お客様の端末で写真を開いてク"
                      "ラウドからダウンロードしたうえで、送り直していただいてください。"}},
    [CAUSE_CUT_SHORT] =
        {{"The file stops part-way, so some of the picture is missing.",
          "ファイルが途中で切れていて、画像の一部がありません。"},
         {"A copy or download was broken off. Copy it again, or ask the customer to send it again.",
          "コピーやダウンロードが途中で止まったようです。もう一度コピーするか、お客様に再送をお願い"
          "してください。"}},
    [CAUSE_ZERO_FILLED] =
        {{"The file has its full size, but the end of the picture was never written.",
          "ファイルの容量は正常に見えますが、後半のデータが書き込まれていません。"},
         {"Copy it again from the card or USB stick, and leave that plugged in until the copy "
          "ends.",
          "元のカードやUSBメモリーからもう一度コピーしてください。コピーが終わるまで抜かないでくだ"
          "さい。"}},
    [CAUSE_DAMAGED] = {{"The file is damaged, and its picture cannot be read.",
                        "ファイルが壊れているため、画像を読み取れません。"},
                       {"Ask the customer whether it opens on their device. If it does, ask them "
                        "to save a new copy as JPEG and send that.",
                        "お客様の端末で開けるかご確認ください。開ける場合は、JPEGで保存し直して送っ"
                        "ていただいてください。"}},
    [CAUSE_UNKNOWN_CONTENT] =
        {{"This is not a picture, whatever its name says.",
          "画像ファイルではありません。名前が画像のようでも、中身は別のデータです。"},
         {"Ask the customer which app made it, and to export the picture from there as JPEG or "
          "PDF.",
          "どのアプリで作ったデータかをお客様に伺い、JPEGかPDFで書き出していただいてください。"}},
    [CAUSE_TEXT] = {{"This is a text file, not a picture.",
                     "画像ではなく、文字だけのテキストファイルです。"},
                    {"It may be a note about the order: read it in Notepad. If it should be "
                     "printed, ask for a PDF.",
                     "ご注文のメモかもしれません。メモ帳で内容をご確認ください。印刷をご希望の場合"
                     "は、PDFでいただいてください。"}},
    [CAUSE_VIDEO] =
        {{"This is a video, not a picture.", "写真ではなく、動画ファイルです。"},
         {"Ask the customer to save the moment that they want as a still picture, and send that.",
          "プリントしたい場面を、お客様に静止画として保存していただいてください。"}},
    [CAUSE_AUDIO] = {{"This is a sound recording, not a picture.",
                      "写真ではなく、音声ファイルです。"},
                     {"Ask the customer whether they meant to send a different file.",
                      "送るファイルをお間違えでないか、お客様にご確認ください。"}},
    [CAUSE_OFFICE_DOCUMENT] =
        {{"This is an office document, such as Word, Excel or PowerPoint, not a picture.",
          "画像ではなく、Word・Excel・PowerPointなどの文書ファイルです。"},
         {"Ask the customer to save it as PDF (File > Save As, or Export), and send that.",
          "「名前を付けて保存」や「エクスポート」から、PDFで保存していただいてください。"}},
    [CAUSE_PROGRAM] =
        {{"This is a program, not a picture.", "画像ではなく、プログラム（実行ファイル）です。"},
         {"Do not open it, as it may be a virus. Ask the customer for the picture itself.",
          "ウイルスのおそれがあるため、開かないでください。お客様には写真そのものを送っていただいて"
          "ください。"}},
    [CAUSE_SHORTCUT] = {{"This is a shortcut or link. The picture that it points to is not inside.",
                         "ショートカット（リンク）のため、写真そのものは入っていません。"},
                        {"Ask the customer to copy the picture itself, not its shortcut.",
                         "ショートカットではなく、元の写真をコピーしていただいてください。"}},
    [CAUSE_ZIP_WITHOUT_FILES] =
        {{"This zip has no files in it.", "ZIPの中にファイルが入っていません。"},
         {"Ask the customer to make the zip again, with the pictures inside.",
          "写真を入れてZIPを作り直していただくよう、お客様にお願いしてください。"}},
    [CAUSE_WEB_PAGE] =
        {{"This is a web page that was saved in place of the picture. The picture is not inside.",
          "画像ではなく、ウェブページが保存されたものです。中に写真は入っていません。"},
         {"Ask the customer to open the picture at full size, save it with the Download button or "
          "\"Save image\", and send that.",
          "写真を大きく表示してから、「ダウンロード」や「画像を保存」で保存し直していただいてくださ"
          "い。"}},
    [CAUSE_LOCKED_DOCUMENT] =
        {{"This document is locked with a password.",
          "パスワードで保護されているため、開けません。"},
         {"Ask the customer for a copy saved without the password.",
          "パスワードなしで保存し直していただくよう、お客様にお願いしてください。"}},
    [CAUSE_LOCKED_ZIP] =
        {{"This zip is locked with a password.", "ZIPにパスワードがかかっているため、開けません。"},
         {"Ask the customer for the password, unpack the zip, and put its folder in the inbox.",
          "お客様にパスワードを伺って展開（解凍）し、できたフォルダーを受付フォルダーに入れてくださ"
          "い。"}},
    [CAUSE_PSD_WITHOUT_MERGED] =
        {{"This Photoshop file was saved with its layers only, without the finished picture.",
          "レイヤーだけが保存されたPhotoshopデータで、仕上がりの画像が入っていません。"},
         {"Ask the customer to save it again with \"Maximize Compatibility\" ticked, or as JPEG or "
          "TIFF.",
          "「互換性を優先」にチェックを入れて保存し直すか、JPEGかTIFFで保存していただいてください"
          "。"}},
    [CAUSE_AI_WITHOUT_PDF] =
        {{"This Illustrator file was saved in a form that only Illustrator can draw.",
          "PDF互換なしで保存されたIllustratorデータのため、Illustrator以外では表示できません。"},
         {"Ask the customer to save it again with \"Create PDF Compatible File\" ticked, or as "
          "PDF.",
          "「PDF互換ファイルを作成」にチェックを入れて保存し直すか、PDFで保存していただいてください"
          "。"}},
    [CAUSE_UNSUPPORTED_FORM] =
        {{"This is a picture, but it was saved in a form that plainjpg does not read.",
          "画像ファイルですが、対応していない方式で保存されています。"},
         {"Ask the customer to save it again as JPEG, PNG or PDF.",
          "JPEG・PNG・PDFのいずれかで保存し直していただいてください。"}},
    [CAUSE_UNSUPPORTED_CAMERA] =
        {{"This RAW file is from a camera that plainjpg cannot develop, and holds no full-size "
          "JPEG.",
          "現像に対応していないカメラのRAWデータで、フルサイズのJPEGも入っていません。"},
         {"Ask the customer to make a JPEG, in the camera or with its maker's software.",
          "カメラ本体かメーカーのソフトで現像し、JPEGでお持ちいただいてください。"}},
    [CAUSE_SPOT_INKS] =
        {{"This picture is made of spot inks, whose colours cannot be shown faithfully.",
          "特色（スポットカラー）で作られたデータのため、色を正しく再現できません。"},
         {"Ask the customer to convert it to RGB or CMYK, and save it again.",
          "カラーモードをRGBかCMYKに変換して、保存し直していただいてください。"}},
    [CAUSE_OTHER_ARCHIVE] =
        {{"This is a packed file, such as RAR, 7z or LZH. Only zips are unpacked.",
          "ZIP以外の圧縮ファイル（RAR・7z・LZHなど）のため、自動では展開できません。"},
         {"Unpack it and put its folder in the inbox, or ask the customer for a zip.",
          "展開（解凍）してから受付フォルダーに入れるか、お客様にZIPで送っていただいてください。"}},
    [CAUSE_NESTED_ZIP] = {{"This is a zip inside another zip.",
                           "ZIPの中に、さらにZIPが入っています。"},
                          {"Put this inner zip in the inbox by itself.",
                           "内側のZIPだけを、あらためて受付フォルダーに入れてください。"}},
    [CAUSE_FILE_TOO_LARGE] = {{"The file is larger than this machine is set to take.",
                               "ファイルの容量が、設定されている上限を超えています。"},
                              {"Ask the customer for a flattened JPEG, or ask your administrator "
                               "to raise limits.file_size.",
                               "画像を統合したJPEGでいただくか、管理者に上限（limits.file_"
                               "size）の変更をご相談ください。"}},
    [CAUSE_TOO_MANY_PIXELS] = {{"The picture has more pixels than this machine is set to take.",
                                "画像の画素数が、設定されている上限を超えています。"},
                               {"Ask the customer to scale it down to the print's size, or ask "
                                "your administrator to raise limits.megapixels.",
                                "プリントサイズに合わせて縮小していただくか、管理者に上限（limits."
                                "megapixels）の変更をご相談ください。"}},
    [CAUSE_TOO_MANY_PAGES] = {{"The document has more pages than this machine is set to take.",
                               "ページ数が、設定されている上限を超えています。"},
                              {"Ask the customer to split it into several files, or ask your "
                               "administrator to raise limits.pages.",
                               "いくつかのファイルに分けていただくか、管理者に上限（limits."
                               "pages）の変更をご相談ください。"}},
    [CAUSE_TOO_MUCH_MEMORY] = {{"Converting this file needs more memory than is allowed.",
                                "変換に必要なメモリーが、設定されている上限を超えています。"},
                               {"Ask the customer for a smaller or flattened copy, or ask your "
                                "administrator to raise limits.memory.",
                                "縮小または画像を統合したデータをいただくか、管理者に上限（limits."
                                "memory）の変更をご相談ください。"}},
    [CAUSE_ZIP_TOO_LARGE] =
        {{"This zip holds too many files, or too much, to unpack.",
          "ZIPの中のファイル数か、展開後の容量が上限を超えています。"},
         {"Ask the customer to send the pictures in several smaller zips.",
          "いくつかのZIPに分けて送っていただくよう、お客様にお願いしてください。"}},
    [CAUSE_OVER_MAX_BYTES] =
        {{"The picture cannot be made as small a file as the settings ask.",
          "設定されているファイル容量まで小さくできませんでした。"},
         {"Nothing is wrong with the customer's file. Ask your administrator to raise max_bytes.",
          "お客様のデータに問題はありません。管理者に設定（max_bytes）の見直しをご相談ください。"}},
    [CAUSE_TIMED_OUT] = {{"Converting this file took too long, and was stopped.",
                          "変換に時間がかかりすぎたため、中止しました。"},
                         {"It may be very intricate, or damaged. Ask the customer to export it as "
                          "JPEG, or ask your administrator to raise limits.time.",
                          "データが非常に複雑か、壊れている可能性があります。JPEGで書き出していただ"
                          "くか、管理者に上限（limits.time）の変更をご相談ください。"}},
    [CAUSE_CRASHED] =
        {{"The converter failed while reading this file. No other file was affected.",
          "このファイルの読み込み中に、変換処理が異常終了しました。ほかのファイルに影響はありません"
          "。"},
         {"Try it once more. If it fails again, ask the customer to save a new copy as JPEG.",
          "もう一度お試しください。同じ結果になる場合は、お客様にJPEGで保存し直していただいてくださ"
          "い。"}},
};

const char *words_problem(Language language, Cause cause)
{
    return EXPLANATIONS[cause].problem[language];
}

const char *words_advice(Language language, Cause cause)
{
    return EXPLANATIONS[cause].advice[language];
}
