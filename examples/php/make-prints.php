#!/usr/bin/env php
<?php
// Makes the prints of an order list, and reports each picture as it ends.
//
//   make-prints.php ORDER.csv FOLDER      each row, in UTF-8: path,print size (L if empty)

declare(strict_types=1);

/** @return Generator<array<string, mixed>> one job for each row */
function read_order(string $csv, string $folder): Generator
{
    // Excel starts a UTF-8 file with a byte order mark.
    $text = preg_replace('/^\xEF\xBB\xBF/', '', file_get_contents($csv));
    $number = 0;
    foreach (preg_split('/[\r\n]+/', $text, flags: PREG_SPLIT_NO_EMPTY) as $row) {
        [$source, $size] = str_getcsv($row, escape: '') + [1 => ''];
        $name = sprintf('%s/%03d.jpg', $folder, ++$number);
        yield ['source' => $source, 'outputs' => [['name' => $name, 'print' => $size ?: 'L']]];
    }
}

/**
 * @param iterable<array<string, mixed>> $jobs
 * @param callable(array<string, mixed>): void $on_result called as each job ends
 * @return int plainjpg's exit code
 */
function convert(iterable $jobs, callable $on_result): int
{
    // Through a file, since writing a long list to a pipe while results wait unread would block.
    $list = tmpfile();
    foreach ($jobs as $job) {
        fwrite($list, json_encode($job, JSON_THROW_ON_ERROR) . "\n");
    }
    rewind($list);

    // A list of words, so that no shell sees a customer's file name.
    $command = ['plainjpg', 'convert', '--jobs', '-', '--json'];
    $process = proc_open($command, [$list, ['pipe', 'w'], STDERR], $pipes);
    while (($line = fgets($pipes[1])) !== false) {
        $on_result(json_decode($line, true, flags: JSON_THROW_ON_ERROR));
    }
    return proc_close($process);
}

if ($argc !== 3 || !is_readable($argv[1])) {
    fwrite(STDERR, "usage: make-prints.php ORDER.csv FOLDER\n");
    exit(2);
}

exit(convert(read_order($argv[1], $argv[2]), function (array $result): void {
    echo match ($result['status']) {
        'converted' => "ready    {$result['source']} -> " . implode(', ', $result['outputs']),
        'quarantined' => "refused  {$result['source']} ({$result['reason']})",
        'failed' => "failed   {$result['source']} ({$result['detail']})",
    }, "\n";
    foreach ($result['notes'] as $note) {
        echo "         $note\n";
    }
}));
