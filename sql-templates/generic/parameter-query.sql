select {value}
from {answer};
