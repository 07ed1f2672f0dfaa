/* The fixed wording of reason files and reports: X(NAME, English, model-written Japanese). */
#pragma once

#include "watcher/status.h"
#include "watcher/words/words.h"

#define LABELS(X)                                                                                  \
    X(LANGUAGE_TAG, "en", "ja")                                                                    \
    X(DATE_FORMAT, "%Y-%m-%d %H:%M:%S", "%Y年%-m月%-d日 %H:%M:%S")                                 \
    X(SHORT_DATE_FORMAT, "%m-%d %H:%M", "%-m/%-d %H:%M")                                           \
    X(NOT_CONVERTED, "This file could not be converted.", "このファイルは変換できませんでした。")  \
    X(FILE, "File", "ファイル")                                                                    \
    X(REAL_FORMAT, "What it really is", "実際の形式")                                              \
    X(PROBLEM, "What is wrong", "原因")                                                            \
    X(ADVICE, "What to do", "対応方法")                                                            \
    X(RETRY, "The file has not been changed. To try again, move it back into the inbox.",          \
      "ファイルには手を加えていません。受付フォルダーに戻すと、もう一度変換します。")              \
    X(FOR_ADMINISTRATOR, "For the administrator", "管理者向けの情報")                              \
    X(CODE, "Code", "コード")                                                                      \
    X(DETAIL, "Detail", "詳細")                                                                    \
    X(TIME, "Time", "日時")                                                                        \
    X(STATUS_TITLE, "Status", "変換状況")                                                          \
    X(ALL_WELL, "Running normally", "正常に動作しています")                                        \
    X(NEEDS_ATTENTION, "A folder needs attention", "確認が必要なフォルダーがあります")             \
    X(STOPPED, "Stopped: files will wait in the inbox",                                            \
      "停止中です（ファイルは受付フォルダーに残ります）")                                          \
    X(LAST_WRITTEN, "Last written", "最終更新")                                                    \
    X(IF_STALE, "If this time is several minutes old, plainjpg is not running.",                   \
      "この時刻が数分以上前のままのときは、plainjpgが止まっています。")                            \
    X(INBOX, "Inbox", "受付フォルダー")                                                            \
    X(WAITING, "Waiting", "待機中")                                                                \
    X(WORKING, "Working", "変換中")                                                                \
    X(DONE, "Converted", "変換済み")                                                               \
    X(FAILED, "Refused", "変換不可")                                                               \
    X(MORE_WAITING, "Others waiting", "ほかに待機中のファイル")                                    \
    X(REFUSALS, "Files that could not be converted", "変換できなかったファイル")                   \
    X(ORDERS, "Finished orders", "完了した注文")                                                   \
    X(ORDER, "Order", "注文")                                                                      \
    X(CLOSED, "Finished", "完了日時")                                                              \
    X(CONTACT_SHEET, "Contact sheet", "インデックスシート")                                        \
    X(RECENT, "Recent pictures", "最近変換した写真")                                               \
    X(PICTURES, "Pictures", "写真")                                                                \
    X(NO_PICTURES, "Nothing yet. Put pictures in the inbox, and they will show here.",             \
      "まだありません。受付フォルダーに写真を入れると、ここに表示されます。")                      \
    X(PAGES, " pages", "ページ")                                                                   \
    X(BACK, "Back to the status page", "変換状況に戻る")                                           \
    X(WAIT_WRITER, "Still being copied", "コピー中です")                                           \
    X(WAIT_QUIET, "Waiting in case more pages come", "続きのページがないか待っています")           \
    X(WAIT_INCOMPLETE, "Incomplete so far; waiting for the rest",                                  \
      "データの続きが届くのを待っています")                                                        \
    X(WAIT_TURN, "Waiting its turn", "順番待ちです")                                               \
    X(WAIT_FAULT, "Waiting for the fault to be put right", "問題が解消するのを待っています")       \
    X(WAIT_LINGER, "Cannot be converted; about to go to quarantine",                               \
      "変換できませんでした。まもなく受付フォルダーから移します")                                  \
    X(FAULT_FULL, "The disk is full. Free some space.",                                            \
      "ディスクがいっぱいです。空き容量を増やしてください。")                                      \
    X(FAULT_DENIED, "plainjpg is not allowed to use this place. Tell your administrator.",         \
      "この場所を使う権限がありません。管理者にご連絡ください。")                                  \
    X(FAULT_GONE, "The share or disk cannot be reached. Check its power and cable.",               \
      "共有フォルダーまたはディスクに接続できません。電源とケーブルをご確認ください。")            \
    X(FAULT_OTHER, "The machine has a fault. Tell your administrator.",                            \
      "システムでエラーが発生しています。管理者にご連絡ください。")                                \
    X(FAULT_RESUMES, "No file is lost; work resumes by itself.",                                   \
      "ファイルは失われません。解消すると自動で再開します。")

#define AS_LABEL(name, english, japanese) LABEL_##name,
typedef enum { LABELS(AS_LABEL) LABEL_COUNT } Label;

const char *words_label(Language language, Label label);
const char *words_waiting(Language language, WaitReason why);
const char *words_fault(Language language, int error);

/* A Unix time in microseconds, as local time in one of the DATE_FORMAT labels. */
char *words_time(Language language, Label format, int64_t time);

/* Customers' text as one line of valid UTF-8, with nothing that could reorder what follows it. */
char *words_printable(const char *text);
