/* The states of a report that are hard to bring about for real. A browser checks the rest. */
#include "watcher/report/report.h"

#include <errno.h>
#include <string.h>

#define assert_holds(page, text) g_assert_nonnull(strstr((page)->str, text))

static GString *status_of(FolderStatus *folder, bool running)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_ptr_array_add(folders, folder);
    return report_status_page(&(StatusPage){LANGUAGE_EN, 0, running, folders, none, none, none});
}

static void test_fault_and_waiting(void)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(WaitingFile));
    g_array_append_vals(files, &(WaitingFile){"<i>'a'.jpg", WAIT_FAULT, 0}, 1);
    FolderStatus folder = {"/in", .waiting = 40, .fault = {ENOSPC, "/<b>"}, .waiting_files = files};
    g_autoptr(GString) page = status_of(&folder, true);
    assert_holds(page, "A folder needs attention");
    assert_holds(page, "The disk is full.");
    assert_holds(page, "/&lt;b&gt;");
    assert_holds(page, "&lt;i&gt;&#39;a&#39;.jpg");
    assert_holds(page, "Others waiting: 39");

    g_autoptr(GString) last_page = status_of(&folder, false);
    assert_holds(last_page, "Stopped");
}

static void test_sheet_counts_like_a_person(void)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
    g_ptr_array_add(files, outcome_new("", "IMG_10.jpg"));
    g_ptr_array_add(files, outcome_new("", "IMG_9.jpg"));
    ((Outcome *)files->pdata[0])->thumbnail = g_strdup("t/#1 \"写\".jpg");
    g_autoptr(GString) sheet =
        report_contact_sheet(LANGUAGE_EN, &(ClosedOrder){.name = "A", .converted = 2}, files);
    assert_holds(sheet, "1.</span> IMG_9.jpg");
    assert_holds(sheet, "2.</span> IMG_10.jpg");
    assert_holds(sheet, "src=\"t/%231%20%22写%22.jpg\"");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/report/fault", test_fault_and_waiting);
    g_test_add_func("/report/sheet", test_sheet_counts_like_a_person);
    return g_test_run();
}
