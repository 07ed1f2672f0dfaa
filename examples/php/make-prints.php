#!/usr/bin/env php
<?php
// Makes the prints of an order list, and reports each picture as it ends.
//
//   make-prints.php ORDER.csv FOLDER      each row of ORDER.csv is: path,print size

declare(strict_types=1);

/** @return Generator<array<string, mixed>> one job for each row */
function read_order(string $csv, string $folder): Generator
{
    $rows = new SplFileObject($csv);
    $rows->setFlags(SplFileObject::READ_CSV | SplFileObject::READ_AHEAD
        | SplFileObject::SKIP_EMPTY | SplFileObject::DROP_NEW_LINE);
    $number = 0;
    foreach ($rows as $row) {
        [$source, $size] = $row + [1 => 'L'];
        $name = sprintf('%s/%03d.jpg', $folder, ++$number);
        yield ['source' => $source, 'outputs' => [['name' => $name, 'print' => $size]]];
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

if ($argc !== 3) {
    fwrite(STDERR, "usage: make-prints.php ORDER.csv FOLDER\n");
    exit(2);
}

exit(convert(read_order($argv[1], $argv[2]), function (array $result): void {
    echo $result['status'] === 'converted'
        ? "ready    {$result['source']} -> " . implode(', ', $result['outputs']) . "\n"
        : "refused  {$result['source']} ({$result['reason']})\n";
    foreach ($result['notes'] as $note) {
        echo "         $note\n";
    }
}));
