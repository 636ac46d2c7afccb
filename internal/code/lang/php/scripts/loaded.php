<?php

// Lists the files that a run of the tests has loaded, so that Referee can see whether they are the copy's own.

declare(strict_types=1);

register_shutdown_function(static function (): void {
    file_put_contents(__DIR__ . '/loaded', implode("\n", get_included_files()));
});
