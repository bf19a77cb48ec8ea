<?php declare(strict_types=1);

namespace Shop;

use Psr\Log\LoggerInterface;
require_once 'helpers.php';

const MAX_ITEMS = 10;

/**
 * Holds items.
 */
#[Entity]
final class Cart extends Base implements Countable
{
    use Logging;

    public const OPEN = 1;
    /** @var Item[] */
    private array $items = [];

    public function __construct(private LoggerInterface $logger) {}

    #[Route('/add')]
    public static function add(Item $item): self
    {
        return new class { public function inner() {} };
    }
}

interface Store
{
    public function get(string $id): ?Item;
}

trait Logging
{
    protected function log(string $message): void {}
}

enum Size: int
{
    case Small = 1;
}

function total(Cart $cart): int {}
