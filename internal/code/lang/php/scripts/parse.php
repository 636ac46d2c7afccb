<?php

// Parses the files that standard input names, and prints each error as `php -l` would. One process serves them all.

declare(strict_types=1);

foreach (array_filter(explode("\0", (string) stream_get_contents(STDIN))) as $file) {
    try {
        token_get_all((string) file_get_contents($file), TOKEN_PARSE);
    } catch (CompileError $error) {
        echo "Parse error: {$error->getMessage()} in {$file} on line {$error->getLine()}\n";
    }
}
