/* The starter file. A folder with no config of its own is served by this very text. */
#include "config/config.h"

const char *config_starter(void)
{
    return "# plainjpg's settings. Each commented key shows its default.\n"
           "# Relative paths start from this file's folder. Times are 250ms, 30s, 10m, 2h or 30d.\n"
           "# After a change, run `plainjpg check -c plainjpg.yaml`, then reload the watcher.\n"
           "\n"
           "# language: en    # or ja, for reason files and reports; by default from the locale\n"
           "# workers: auto   # files converted at once\n"
           "# limits: {file_size: 4GB, megapixels: 1000, pages: 2000, time: 2m, memory: 4GB}\n"
           "reports: reports  # the status page and contact sheets; off if left out\n"
           "\n"
           "folders:\n"
           "  - inbox: inbox              # drop files here\n"
           "    outbox: outbox            # plain JPEGs come out here\n"
           "    quarantine: quarantine    # refused files, each with its reason\n"
           "    originals: originals      # converted sources, byte for byte\n"
           "    # keep_originals: forever # or a time, after which they are deleted\n"
           "    # quiet: 15s              # stillness before a PDF or TIFF is taken as whole\n"
           "    # linger: 30s             # stillness before a source leaves the inbox\n"
           "    # give_up: 10m            # stillness before a cut-short file is refused\n"
           "    # orders: 2m              # stillness that closes a subfolder's order; or off\n"
           "    # dpi: 300                # for drawing PDF, AI, EPS and SVG\n"
           "    outputs:\n"
           "      - {name: \"{dir}/{stem}.jpg\", quality: 92}\n"
           "      - {name: \"thumbs/{dir}/{stem}.jpg\", max: 320}\n"
           "      # For L prints too, add:\n"
           "      # - {name: \"L/{dir}/{stem}.jpg\", print: L}\n";
}
